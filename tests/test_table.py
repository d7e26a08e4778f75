import pytest

from figlang.core.errors import InputError
from figlang.text.table import read_rows


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return [(row.get("id"), row.get("text")) for row in read_rows(tmp_path / name, ["text"])]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,text\n1,"""Hi,"" said Zoë."\n2,Go; now.\n'),
        ("a.csv", '\ufeffsep=;\r\nMy text, part 2\r\n;\r\nID; Text \r\n1;"""Hi,"" said Zoë."\r\n;\r\n2;"Go; now."'),
        ("a.tsv", 'id\ttext\n1\t"Hi," said Zoë.\n\n2\tGo; now.\n'),
        ("a.jsonl", '\ufeff{"id": "1", "Text": "\\"Hi,\\" said Zoë."}\r\n\r\n{"id": "2", "text": "Go; now."}'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    assert read(tmp_path, name, text) == [("1", '"Hi," said Zoë.'), ("2", "Go; now.")]


def test_one_column_keeps_its_commas_and_quoted_line_breaks(tmp_path):
    assert read(tmp_path, "a.csv", 'text\nWell, no.\n"a\nb"\n') == [(None, "Well, no."), (None, "a\nb")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "id;line\n1;x\n", "'id', 'line'"),
        ("a.csv", "id,text\n1,Well, no.\n", "line 2: 3 cells"),
        ("a.csv", 'id,text\n1,ok\n2,"open\n3,x\n', "line 3: not valid CSV"),
        ("a.csv", "text,text\na,b\n", "two columns"),
        ("a.csv", "PK\0\0", "binary"),
        ("a.jsonl", '{"text": "a"}\n[1]\n', "line 2: not a JSON object"),
    ],
)
def test_broken_tables_name_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, text)
