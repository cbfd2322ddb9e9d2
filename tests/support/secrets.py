"""Made-up secrets, built at run time so that the repository holds nothing that looks like a key."""

import base64
import gzip
import html
import json
import random
import re
import string
import textwrap
from typing import NamedTuple

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "u": string.ascii_letters + string.digits + "-_",
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "l": string.ascii_lowercase + string.digits,
    "U": string.ascii_uppercase + "234567",
    "d": string.digits,
}
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
ESC = "\x1b"


class Planted(NamedTuple):
    kind: str
    text: str
    """The secret in the setting that it turns up in."""
    parts: list[str]
    """What must not leave."""


def fill(kind, template, rng):
    """`«a40»` is 40 random characters of an alphabet above, and `«w3»` a word of 3 syllables.

    `«=1»` repeats the first, and `«~h8»` is random but no secret. A `·` only breaks up a known prefix here.
    """
    parts = []

    def make(match):
        public, alphabet, size = match[1], match[2], int(match[3])
        if alphabet == "=":
            return parts[size - 1]
        value = "".join(rng.choices(_SYLLABLES if alphabet == "w" else _ALPHABETS[alphabet], k=size))
        parts.extend([] if public else [value])
        return value

    return Planted(kind, re.sub(r"«(~?)([\w=])(\d+)»", make, template.replace("·", "")), parts)


def github_token(seed=0):
    return fill("github", "gh·p_«a36»", random.Random(seed)).text


def leaked(planted, text):
    """Whether `text` holds a secret part whole, or 16 characters in a row of a long one."""
    pieces = (part[start : start + 16] for part in planted.parts for start in range(max(len(part) - 15, 1)))
    return any(piece in text for piece in pieces)


def private_key(kind, rng, layout, label="RSA PRIVATE", width=64):
    """`layout` gets the lines of the key and gives the text."""
    body = textwrap.wrap(base64.b64encode(rng.randbytes(rng.randrange(380, 420))).decode(), width)
    text = layout([f"-----BEGIN {label} KEY-----", *body, f"-----END {label} KEY-----"])
    return Planted(kind, text, [line.rstrip("=") for line in body if len(line) > 8 and line in text])


def encoded(kind, rng, setting, template):
    """`template` is filled, and put in base64 at the `{}` of `setting`."""
    inner = fill(kind, template, rng)
    blob = base64.b64encode(inner.text.encode()).decode()
    return Planted(kind, setting.replace("{}", blob), [blob.rstrip("=")[-16:], *inner.parts])


_TEMPLATES = {
    "anthropic": "sk-·ant-api03-«u93»AA",
    "anthropic, oauth": "sk-·ant-oat01-«u95»",
    "openai, project": "sk-·proj-«u74»T3Blbk·FJ«u74»",
    "openai, old": "sk-«a48»",
    "openrouter": "sk-·or-v1-«h64»",
    "google": "AI·zaSy«u33»",
    "google, oauth": "ya·29.«u120»",
    "google, client": "GOC·SPX-«u28»",
    "groq": "gs·k_«a52»",
    "xai": "xa·i-«a80»",
    "hugging face": "h·f_«a34»",
    "github, classic": "gh·p_«a36»",
    "github, oauth": "gh·o_«a36»",
    "github, fine-grained": "github·_pat_«a22»_«a59»",
    "gitlab": "gl·pat-«u20»",
    "npm": "np·m_«a36»",
    "pypi": "pyp·i-AgEIcHlwaS5vcmc«u70»",
    "aws, key id": "AK·IA«U16»",
    "aws, credentials file": "[default]\naws_access_key_id = AK·IA«U16»\naws_secret_access_key = «b40»",
    "aws, session": "export AWS_SESSION_TOKEN=«b320»",
    "aws, secret alone": "$ aws configure get aws_secret_access_key\n«b40»",
    "slack, bot": "xo·xb-«~d12»-«~d13»-«a24»",
    "slack, webhook": "https://hooks.sl·ack.com/services/T0«~H8»/B0«~H9»/«a24»",
    "discord, webhook": "https://disc·ord.com/api/webhooks/«~d18»/«u68»",
    "telegram": "https://api.tele·gram.org/bot«~d10»:AA«u33»/getMe",
    "stripe": "sk·_live_«a24»",
    "stripe, webhook": "wh·sec_«a32»",
    "sendgrid": "S·G.«u22».«u43»",
    "digitalocean, in a call": "connect(do·p_v1_«h64»)",
    "shopify": "shp·at_«h32»",
    "databricks, in a list": "[da·pi«h32», next]",
    "vault": "hv·s.«u95»",
    "jwt": "ey·JhbGciOiJIUzI1NiJ9.ey·J«u60».«u43»",
    "azure, storage": "DefaultEndpointsProtocol=https;AccountName=box;AccountKey=«b86»==;EndpointSuffix=x.net",
    "azure, signed url": "https://box.blob.example.net/a.zip?sv=2024-01-01&sp=r&sig=«a43»%3D",
    "s3, signed url": "https://b.example.com/a?X-Amz-Expires=60&X-Amz-Signature=«h64»",
    "env, password": "DB_HOST=db\nDB_PASSWORD=«w4»\nDB_PORT=5432",
    "env, symbols": "SMTP_PASS=«w3»#(1;«w3»!",
    "env, quoted phrase": "export BACKUP_PASSPHRASE='«w3» «w3» «w4»'",
    "env, hex": "SESSION_SECRET=«h64»",
    "env, any key": "ACME_KEY=«h32»",
    "env, in a diff": "@@ -1 +1 @@\n-API_TOKEN=«l24»\n+API_TOKEN=«l24»",
    "env, numbered": "  12→WEBHOOK_SECRET=«l20»\n  13→DEBUG=1",
    "env, in json text": '{"output":"A=1\\nAPI_KEY=«l20»\\nB=2"}',
    "env, coloured": f"{ESC}[35m.env{ESC}[m:DB_{ESC}[01;31m{ESC}[KPASSWORD{ESC}[m{ESC}[K=«l12»",
    "env, utf-16": "\0".join("API_KEY=") + "\0«l20»",
    "compose, default": "POSTGRES_PASSWORD: ${DB_PASSWORD:-«l12»}",
    "token, coloured inside": f"{ESC}[01;31mgh·p_{ESC}[m«a36»",
    "token, cut short": "gh·p_«a17»\n[output truncated]",
    "token, wrapped": "GH=gh·p_«a18»«a18»\n«=1»\n«=2»",
    "yaml": "database:\n  user: app\n  password: «w4»\n",
    "yaml, block": "client_secret: >-\n  «l30»\n",
    "kubernetes, env": "- name: REDIS_PASSWORD\n  value: «l14»",
    "json": '{"user": "app", "password": "«w3» «w3»"}',
    "json, nested": '{\\"apiKey\\":\\"«h32»\\"}',
    "json, cut short": '{"refresh_token": "«l22»',
    "toml": 'auth_token = "«l28»"',
    "ini": "[client]\npassword = «w4»\n",
    "properties": "spring.datasource.password=«w4»",
    "xml": "<server><password>«l12»</password></server>",
    "xml, attribute": '<add key="ApiKey" value="«h32»" />',
    "python": 'client = Client(api_key="«l32»", retries=2)',
    "python, typed": 'SECRET_KEY: str = "«l20»!«l20»"',
    "python, default": 'os.getenv("DB_PASSWORD", "«w3»42")',
    "javascript": "const token = '«h40»';",
    "php": "define('DB_PASSWORD', '«w3»7');",
    "dockerfile": "ENV NPM_TOKEN «h36»",
    "npmrc": "//registry.example.com/:_authToken=«h8»-«~h4»-«~h4»-«~h4»-«h12»",
    "netrc": "machine example.com login me password «w3»19",
    "url, postgres": "postgres://app:«w4»@db.internal:5432/app",
    "url, at sign": "mysql://root:«w3»@«w3»@10.0.0.5/app",
    "url, no user": "redis://:«l16»@cache:6379",
    "url, token": "https://«h40»@example.com/a/b.git",
    "url, query": "GET /v1/items?limit=5&api_key=«h32»&page=2",
    "odbc": "Server=db;User Id=sa;Password=«w3»!1;Encrypt=true",
    "header, bearer": "> GET / HTTP/1.1\r\n> Authorization: Bearer «l32»\r\n",
    "header, api key": "curl -H 'X-Api-Key: «h32»' https://example.com",
    "header, cookie": "Cookie: theme=dark; sid=«h32»",
    "header, set-cookie": "< set-cookie: _app=«l40»; Path=/; HttpOnly",
    "flag": "deploy --password «w4» --verbose",
    "flag, equals": "deploy --api-token=«l20»",
    "curl, user": "curl -s -u admin:«w4» https://example.com",
    "mysql": "mysql -u root -p«w4» app",
    "sshpass": "sshpass -p '«w4»' ssh host",
    "docker login": "echo «w4» | docker login -u me --password-stdin",
    "sql": "CREATE USER app WITH PASSWORD '«w3»9';",
    "prose": "the password is «w3»42, do not tell anyone",
    "pgpass": "db.internal:5432:app:me:«w4»",
    "libpq": "host=db password=«w4» dbname=app",
    "token, ends a sentence": "I used do·p_v1_«h64».",
    "token, in parts": "login('«a20».«a6».«a38»')",
    "python, login": 'server.login("me", "«w4»")',
    "c, define": '#define AP_PASSWORD "«w4»"',
    "terraform output": '"password": {\n  "sensitive": true,\n  "type": "string",\n  "value": "«w4»"\n}',
    "object of secrets": '{"secrets": {"mail": "«w3»17", "db": "«w3»42"}}',
    "parameter store": '"Name": "/prod/db",\n  "Type": "SecureString",\n  "Value": "«w4»",',
    "name, type, value": '{"name":"db-password","type":"text","value":"«w4»"}',
    "go, dsn": 'sql.Open("mysql", "app:«w4»@tcp(db:3306)/shop")',
    "query, appid": "GET /weather?q=Oslo&appid=«h32»",
    "seed phrase": f'MNEMONIC="{" ".join(["«w4»"] * 12)}"',
    "rails, master key": "$ cat config/master.key\n«h32»",
    "unknown format": "here it is: «a40»",
}


def development_set(seed=0):
    """The secrets that the rules were written against."""
    rng = random.Random(seed)
    return [
        *(fill(kind, template, rng) for kind, template in _TEMPLATES.items()),
        private_key("private key", rng, "\n".join),
        private_key("private key, openssh", rng, "\n".join, "OPENSSH PRIVATE", 70),
        private_key("private key, head", rng, lambda lines: "\n".join(lines[:4])),
        private_key("private key, tail", rng, lambda lines: "\n".join(lines[-4:])),
        private_key("private key, diff", rng, lambda lines: "\n".join(f"+ 7 {line}" for line in lines)),
        private_key("private key, json", rng, lambda lines: json.dumps({"private_key": "\n".join(lines)})),
        encoded("header, basic", rng, "Authorization: Basic {}", "admin:«w5»"),
        encoded("docker config", rng, '{"auths": {"example.com": {"auth": "{}"}}}', "me:«l24»"),
        encoded("token, in base64", rng, "data: {}", "token gh·p_«a36»"),
    ]


def unpacked_page(page):
    """All the text that a page holds: its markup, and what is packed into it."""
    packed = re.findall(r">(H4sI[A-Za-z0-9+/=]+)<", page)
    return "\n".join(
        [html.unescape(page), *(gzip.decompress(base64.b64decode(part)).decode() for part in packed)]
    )
