"""Takes a share back."""

from resumo.errors import ResumoError
from resumo.share import gh
from resumo.share.links import parse_link
from resumo.share.records import Share, forget_share, list_shares


def unshare(ref: str) -> Share:
    """Delete a gist that is in the list of shares, named by its link or the start of its id, and its record."""
    share = find_share(ref)
    link = parse_link(share.gist_url)
    if link is None:
        why = f"Remove it where your handler put it: {share.url or share.message or 'it gave no link'}"
        raise ResumoError(
            f"resumo cannot withdraw {share.id}. {why if share.created else share.message}\n"
            f"To take it off the list: resumo unshare --forget {share.id}"
        )
    # `gh gist delete` needs `--yes` in new versions and refuses it in old ones.
    deletion = gh.gh("api", "--method", "DELETE", f"gists/{link.id}", host=link.host)
    if not deletion.succeeded:
        # GitHub also answers 404 to an account that may not delete the gist. Anyone may read it, if it is there.
        is_gone = gh.is_not_found(deletion) and gh.is_not_found(
            gh.gh("api", f"gists/{link.id}", host=link.host)
        )
        if not is_gone:
            raise gh.failure(f"delete {share.gist_url}", deletion)
    forget_share(share)
    return share


def find_share(ref: str) -> Share:
    link = parse_link(ref)
    start = (link.id if link else ref).lower()
    matches = [
        share for share in list_shares() if start and (share.id.lower().startswith(start) or share.url == ref)
    ]
    if not matches:
        raise ResumoError(f'Share "{ref}" not found. `resumo shares` lists them.')
    if len(matches) > 1:
        raise ResumoError(f'Share "{ref}" could be any of: {", ".join(share.id for share in matches)}')
    return matches[0]
