import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang.core.edit import Edit, apply_edits
from figlang.core.errors import InputError
from figlang.text.documents import open_draft

MIXED = f"""<w:p {nsdecls("w")}><w:r><w:t xml:space="preserve">See </w:t></w:r>
<w:hyperlink w:anchor="a"><w:r><w:t>the map</w:t></w:r></w:hyperlink>
<w:del w:id="7" w:author="A"><w:r><w:delText>gone</w:delText></w:r></w:del>
<w:r><w:t xml:space="preserve"> on </w:t><w:fldChar w:fldCharType="begin"/><w:instrText>PAGE</w:instrText>
<w:fldChar w:fldCharType="separate"/><w:t>ix</w:t><w:fldChar w:fldCharType="end"/><w:t>.</w:t></w:r></w:p>"""


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    document = docx.Document()
    document.add_heading("A heading here.")
    paragraph = document.add_paragraph("The hall\twas ")
    paragraph.add_run("very quiet").italic = True
    paragraph.add_run(". Nobody came.")
    paragraph._p.addnext(parse_xml(MIXED))
    document.add_table(1, 1).cell(0, 0).text = "A cell."
    path = tmp_path_factory.mktemp("word") / "draft.docx"
    document.save(path)
    return open_draft(path)


def edit(start, end, replacement):
    return Edit("simile", start, end, replacement, 1.0, "generated", "")


def body(data):
    return docx.Document(io.BytesIO(data)).element.body


def read(data, without):
    """The first paragraph of prose, leaving out the insertions or the deletions."""
    found = body(data).xpath(f"w:p[2]//w:r[not(parent::w:{without})]/*[not(self::w:rPr)]")
    return "".join(element.text or "\t" for element in found)


def test_only_body_prose_is_open_to_edits(draft):
    assert draft.text == "The hall\twas very quiet. Nobody came.\n\nSee the map on ix."
    last = list(draft.sentences())[-1]
    assert [last.text[start:end] for start, end in last.protected] == ["the map", "ix"]
    with pytest.raises(InputError, match="link"):
        draft.render([edit(last.start + 4, last.start + 7, "a")])


def test_a_change_is_small_and_keeps_its_formatting(draft):
    changed = body(draft.render([edit(13, 23, "very still")]))
    assert changed.xpath("w:p[2]/w:del/w:r[w:rPr/w:i]/w:delText/text()") == ["quiet"]
    assert changed.xpath("w:p[2]/w:ins/w:r[w:rPr/w:i]/w:t/text()") == ["still"]
    assert sorted(changed.xpath("//@w:id")) == ["7", "8", "9"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 37), min_size=4, max_size=4).map(sorted), st.sampled_from(["", " like <ice> ", "was"]))
def test_accepting_gives_the_edits_and_rejecting_the_original(draft, cuts, new):
    edits = [edit(cuts[0], cuts[1], new)] + [edit(cuts[2], cuts[3], "é")] * (cuts[0] < cuts[2])
    data, original = draft.render(edits), draft.text[:37]
    assert (read(data, "del"), read(data, "ins")) == (apply_edits(original, edits), original)


def test_other_files(tmp_path):
    (tmp_path / "a.docx").write_text("Not a document.")
    with pytest.raises(InputError, match="not a Word document"):
        open_draft(tmp_path / "a.docx")
    (tmp_path / "a.md").write_bytes("\ufeffIt was\r\ndark.".encode())
    assert open_draft(tmp_path / "a.md").render([edit(9, 13, "ink")]) == "\ufeffIt was\r\nink.".encode()
