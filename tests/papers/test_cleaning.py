import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.papers.author_names import first_last, last_first, split_authors
from bot.papers.cleaning import clean
from bot.papers.record import Record


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"\textbf{M}asked sheep gain $15\%$, or 3% more.", "Masked sheep gain 15%, or 3% more."),
        (r"For under \\$20 USD, or \$2,000.", "For under $20 USD, or $2,000."),
        ("From $5 to $10, or $3-$4.", "From $5 to $10, or $3-$4."),
        ("It costs $5 for each run of $n$ steps.", "It costs $5 for each run of n steps."),
        ("A <sks> dog, a <s> token and a<b.", "A <sks> dog, a <s> token and a<b."),
        (r"In $O(n\log n)$ or $\tilde{O}(\sqrt{T})$ time.", "In O(n log n) or Õ(√T) time."),
        (r"$x\in \mathbb{R}^d$, \(\frac{1}{n+1}\), $10^{-5}$, $\\{0,1\\}$", "x ∈ ℝᵈ, 1/(n+1), 10⁻⁵, {0,1}"),
        (r"Our \sheepnet{} is \emph{fast}~\citep{bo}.", "Our sheepnet is fast."),
        (r"Sch\"{o}n, Fran\c{c}ois and {\L}ukasz", "Schön, François and Łukasz"),
        (
            "On all tasks.Our torch.Tensor wins,\n\nby 3.5 in the U.S.A.",
            "On all tasks. Our torch.Tensor wins, by 3.5 in the U.S.A.",
        ),
        (r"It works. Code is available at \url{}.", "It works."),
        (r"It works. See \href{}{} for code. It is fast.", "It works. It is fast."),
        ("It works. Our code is released at .", "It works."),
        ("It works. Code is available at …", "It works. Code is available at …"),
        (
            "It is 3times faster at 64times64, sometimes 2 times.",
            "It is 3× faster at 64×64, sometimes 2 times.",
        ),
        (
            "With fences,we count 1,000 (x,y) in Oleft(d_Lright).",
            "With fences, we count 1,000 (x,y) in O(d_L).",
        ),
        ("From sim2real at 5pm, in L_infty, approx90%.", "From sim2real at 5pm, in L_∞, ≈90%."),
        (
            "Sheep--and goats---in 2--3 Bo--Chen steps, --fast.",
            "Sheep—and goats—in 2–3 Bo–Chen steps, --fast.",
        ),
        ("Wool~(W), e.g.~yarn, is ~5% or 2%~3%.", "Wool (W), e.g. yarn, is ~5% or 2%~3%."),
        ("The `old' and _very tired_ `sheep_net` of x_i.", "The ‘old’ and very tired sheep_net of x_i."),
        ("It is at `https://example.org/a`. Use it.", "It is at https://example.org/a. Use it."),
        ("MÃ¼llerâ€™s sheep in SÃO PAULO and Åre.", "Müller’s sheep in SÃO PAULO and Åre."),
        (r"The best\nknown $\nu$. \nWe call it \name.", "The best known ν. We call it name."),
        ("It works. (C) 2020 Wool Press. All rights reserved.", "It works."),
        ("It is cut off in the mid", "It is cut off in the mid"),
        (r"See \url{https://example.org/~a\_b.Html} ($x$).", "See https://example.org/~a_b.Html (x)."),
        ("See https://example.org/a.We win.", "See https://example.org/a. We win."),
        (
            r"\href{https://example.org}{Our page} and [this](https://example.org/b)",
            "Our page (https://example.org) and this (https://example.org/b)",
        ),
        (
            "Abstract: <p>R&amp;D on CO<sub>2</sub> is **very** *hard* for A* and Q*.</p>",
            "R&D on CO₂ is very hard for A* and Q*.",
        ),
    ],
)
def test_abstracts_read_well(written, read):
    assert clean(Record(abstract=written)).abstract == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"Sheep Under \$\ell\_p\$ -Norm \(Again\)", "Sheep Under ℓₚ-Norm (Again)"),
        (r"With \\$1/n\\$ of  $\$k\$$  sheep ( $\$k\$NN$ )", "With 1/n of k sheep (kNN)"),
        (r"Under \$20 a $\{\text{day}\}$ .", "Under $20 a day."),
    ],
)
def test_latex_that_was_escaped_for_markdown(written, read):
    assert clean(Record(title=written, markdown=True)).title == read


def test_repeated_and_placeholder_authors_go():
    assert clean(Record(title="T", authors=("Bo  Chen", "bo chen", r"Ad\'a M", "et al."))).authors == (
        "Bo Chen",
        "Adá M",
    )


def test_ids_and_links_fill_each_other_in():
    from_link = clean(Record(title="T", pdf="http://arxiv.org/pdf/2101.00001v3.pdf", doi="DOI:10.1000/AB"))
    assert (from_link.arxiv_id, from_link.url, from_link.doi) == (
        "2101.00001",
        "https://arxiv.org/abs/2101.00001",
        "10.1000/ab",
    )
    from_id = clean(Record(title="T", openreview_id="Sheep_01", url="javascript:alert(1)", code="file:///a"))
    assert (from_id.url, from_id.code) == ("https://openreview.net/forum?id=Sheep_01", None)
    assert clean(Record(abstract="Code (github.com/lab/sheep).")).code == "https://github.com/lab/sheep"


def test_a_code_link_leads_to_a_repository():
    written = ["https://github.com/", "https://github.com/lab/sheep."]
    assert [clean(Record(title="T", code=link)).code for link in written] == [None, written[1][:-1]]


PIECES = [
    *"\\{}$^_~*&<>[]()% \n\x00\x01\x03\x04é1a.",
    r"\frac",
    r"\href",
    r"\sqrt",
    r"\url{}",
    r"\"",
    "https://a.org/",
    "<i>",
    "&#3;",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.booleans())
def test_any_text_becomes_one_printable_line(text, markdown):
    record = clean(Record(title=text, abstract=text, url=text, doi=text, arxiv_id=text, markdown=markdown))
    assert (record.title or "").isprintable()
    assert (record.abstract or "").isprintable()


def test_deep_nesting_is_no_error():
    assert "x" in clean(Record(abstract="\\textbf{" * 3000 + "x")).abstract


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Ada Müller, Bo Chen, and Carl Dijk", ["Ada Müller", "Bo Chen", "Carl Dijk"]),
        ("Ada Müller*1,2, Bo Chen† & Dax", ["Ada Müller", "Bo Chen", "Dax"]),
        ("Müller, Ada and Van Gool, Luc", ["Ada Müller", "Luc Van Gool"]),
        ("Müller, A., Chen, B. J., & Dijk, C.", ["A. Müller", "B. J. Chen", "C. Dijk"]),
        ("Müller, Ada Maria", ["Ada Maria Müller"]),
        ("Ada Müller, Bo Chen", ["Ada Müller", "Bo Chen"]),
        ("Dax, Bo Chen, Carl Dijk, Jr.", ["Dax", "Bo Chen", "Carl Dijk Jr."]),
        ("Ada (Addy) Müller (Lab; Oslo (NO))|Bo Chen et al.", ["Ada Müller", "Bo Chen"]),
        ("Ada Müller\nBo Chen", ["Ada Müller", "Bo Chen"]),
        ("Müller AM, Chen B, van Dijk C.", ["AM Müller", "B Chen", "C van Dijk"]),
        ("Bo MA, Wei LI", ["Bo MA", "Wei LI"]),
        ("Anonymous", []),
    ],
)
def test_author_lists(written, names):
    assert split_authors(written) == names


@pytest.mark.parametrize(
    ("name", "cited"), [("Carl van Dijk", "van Dijk, Carl"), ("Bo Chen Jr.", "Chen, Jr., Bo"), ("Dax", "Dax")]
)
def test_names_for_citations(name, cited):
    assert (last_first(name), first_last(cited)) == (cited, name)
