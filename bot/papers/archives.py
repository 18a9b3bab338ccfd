"""The archives that chat may fetch from, and where each keeps a paper's PDF."""

import re

from bot.papers.links import references_of
from bot.papers.record import Facts

NAMES = "arXiv, OpenReview, PMLR, the ACL Anthology, NeurIPS, ICLR or CVF"
OPENREVIEW_PDF = "https://openreview.net/pdf?id="
_PROCEEDINGS = re.compile(
    r"url:(?:proceedings|papers)\.(neurips|nips|iclr)\.cc/(?:paper_files/)?paper/(\d{4})/(?:hash|file)/"
    r"(\w+)-(?:Abstract|Paper)([\w-]*)\.(?:html|pdf)"
)
# Until 2019, a paper's address had its number and its title.
_OLD_NEURIPS = re.compile(r"url:(?:proceedings|papers)\.(?:neurips|nips)\.cc/paper/(\d+-[\w%-]+)(?:\.pdf)?")
_CVF = re.compile(r"url:openaccess\.thecvf\.com/(content[\w/-]+)/(?:html|papers)/([\w.%+/-]+)\.(?:html|pdf)")
# Where a conference's PDFs are in another folder than its pages.
_CVF_PDF_FOLDERS = {"content_iccv_2017": "content_ICCV_2017"}
_ACL_DOI = re.compile(r"doi:10\.18653/v1/(.+)")


def can_add(reference: str) -> bool:
    """`reference` is a key of bot.papers.links."""
    return reference.startswith("doi:") or bool(pdf_addresses(reference))


def pdf_addresses(reference: str) -> list[str]:
    """The likeliest first. They are built from ids, so a pasted link never decides the host."""
    kind, _, name = reference.partition(":")
    if kind == "arxiv":
        return [f"https://arxiv.org/pdf/{name}"]
    if kind == "openreview":
        return [OPENREVIEW_PDF + name]
    if kind == "acl":
        return [f"https://aclanthology.org/{name}.pdf"]
    if kind == "pmlr":
        volume, _, key = name.partition("/")
        return [
            f"https://proceedings.mlr.press/{volume}/{key}/{key}.pdf",
            f"https://raw.githubusercontent.com/mlresearch/{volume}/main/assets/{key}/{key}.pdf",
            f"https://proceedings.mlr.press/{volume}/{key}.pdf",
        ]
    if found := _PROCEEDINGS.fullmatch(reference):
        site, year, name, track = found.groups()
        host = "proceedings.iclr.cc" if site == "iclr" else "proceedings.neurips.cc"
        return [f"https://{host}/paper_files/paper/{year}/file/{name}-Paper{track}.pdf"]
    if found := _OLD_NEURIPS.fullmatch(reference):
        return [f"https://papers.nips.cc/paper/{found[1]}.pdf"]
    if found := _CVF.fullmatch(reference):
        page_folder, name = found.groups()
        folder = _CVF_PDF_FOLDERS.get(page_folder, page_folder)
        return [f"https://openaccess.thecvf.com/{folder}/papers/{name}.pdf"]
    if found := _ACL_DOI.fullmatch(reference):
        acl_id = found[1]
        if not acl_id[0].isdigit():
            acl_id = acl_id.upper()
        return pdf_addresses(f"acl:{acl_id}")
    return []


def own_pdf_addresses(paper: Facts) -> list[str]:
    """Its stated PDF first, and OpenReview last, as that allows so few downloads."""
    stated = (paper.pdf or "").replace("http://", "https://", 1)
    addresses = []
    for reference in sorted(references_of(paper)):
        addresses += pdf_addresses(reference)
    return sorted(
        dict.fromkeys(addresses), key=lambda address: (address.startswith(OPENREVIEW_PDF), address != stated)
    )


def needs_openreview(paper: Facts) -> bool:
    """Whether no other archive is linked."""
    addresses = own_pdf_addresses(paper)
    return bool(addresses) and addresses[0].startswith(OPENREVIEW_PDF)
