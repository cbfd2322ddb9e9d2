// Decrypts the page and writes it over this one. No name is left global, since the page shares this window.
(() => {
  const NONCE_BYTES = 12;
  const status = document.getElementById("status");
  const sealed = document.getElementById("sealed").textContent;

  function fromBase64(text) {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  }

  async function decrypt(keyText) {
    const data = fromBase64(sealed);
    const key = await crypto.subtle.importKey("raw", fromBase64(keyText), "AES-GCM", false, ["decrypt"]);
    const iv = data.subarray(0, NONCE_BYTES);
    const archive = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, data.subarray(NONCE_BYTES));
    return new Response(new Blob([archive]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }

  function explain(message) {
    status.textContent = message;
    addEventListener("hashchange", unseal, { once: true }); // pasting the whole link does not reload the page
  }

  async function unseal() {
    const keyText = new URLSearchParams(location.hash.slice(1)).get("key");
    if (!keyText) return explain("This link has no key. Ask for the whole link, with the part after the # sign.");
    if (!crypto.subtle || !window.DecompressionStream) {
      return explain("This browser cannot decrypt the session. Open the link over https in a current one.");
    }
    status.textContent = "Decrypting…";
    let page;
    try {
      page = await decrypt(keyText);
    } catch {
      return explain("The key in this link does not open the session. Check that the link is whole.");
    }
    document.close(); // a viewer leaves the document open, and writing would then add to it
    document.open();
    document.write(page);
    document.close();
  }

  unseal();
})();
