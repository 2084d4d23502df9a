import numpy as np
import pandas as pd
import pytest
from support import blobs, save, write, xy

import mdscli

TABLE = "id,x,y\na,1,2.5\nb,4,1\nc,0,7\n"


def sites(cli, metadata, options="", table=TABLE):
    return list(cli.table(f"embed {write('t.csv', table)} --metadata {write('m.txt', metadata)} {options}").site)


@pytest.mark.parametrize(
    "metadata",
    [
        "site,sample-id\nfen,c\nbog,a\nbog,b\nsea,d\n",
        "FID IID site\n0 c fen\n0 a bog\n0 b bog\n",
        ",ID,run,site\n0,7,c,fen\n1,7,a,bog\n2,8,b,bog\n",
        "id,site\nblank,none\nblank,none\na,bog\nb,bog\nc,fen\n",
        "plot;site\nc;fen\nb;bog\na;bog\n",
        "sample_name\tsite\tsample_id\na\tbog\tb\nb\tbog\tc\nc\tfen\ta\n",
        "# a note\n#SampleID\tsite\tn\n#q2:types\tcategorical\tnumeric\n"
        "#another\na\tbog\t1\nb\tbog\t2\n#z\tsea\t0\nc\tfen\t3\n",
        "sample-id\tsite\tnote\na\tbog\nb\tbog\tredo\nc\tfen\n",
    ],
)
def test_rows_are_joined_by_id(cli, metadata):
    assert sites(cli, metadata) == ["bog", "bog", "fen"]


def test_metadata_is_never_measured(cli):
    plain = cli.table(f"embed {write('t.csv', TABLE)}")
    joined = cli.table(f"embed t.csv --metadata {write('m.csv', 'id,depth' + chr(10) + 'a,1.50')}")
    assert (xy(joined) == xy(plain)).all()
    assert list(joined.depth) == ["1.50", "", ""]
    assert "lacks 2 ids: b, c" in cli.err
    cli.refuses("embed t.csv --metadata m.csv --features x,depth", "depth", status=2)


def test_the_advice_names_a_column_that_has_the_ids(cli):
    metadata = "FID IID mate site\nf1 c a fen\nf2 a b bog\nf3 b c bog\n"
    cli.refuses(f"embed {write('t.csv', TABLE)} --metadata {write('m.txt', metadata)}", "--metadata-id IID")
    assert sites(cli, metadata, "--metadata-id iid") == ["bog", "bog", "fen"]


@pytest.mark.parametrize("counter", ["No", "id", ""])
def test_numbers_are_not_joined_to_a_count_of_the_rows(cli, counter):
    table, metadata = "plot_id,x,y\n1,1,2.5\n2,4,1\n3,0,7\n", f"{counter},plot,site\n1,3,fen\n2,1,bog\n3,2,bog\n"
    cli.refuses(f"embed {write('t.csv', table)} --metadata {write('m.txt', metadata)}", "--metadata-id plot")
    assert sites(cli, metadata, "--metadata-id plot", table) == ["bog", "bog", "fen"]


def test_an_id_in_both_files_is_what_joins_them(cli):
    table, metadata = "No,plot,x,y\n1,7,1,2.5\n2,8,4,1\n3,9,0,7\n", "No,plot,site\n1,9,fen\n2,7,bog\n3,8,bog\n"
    assert sites(cli, metadata, "--id plot", table) == ["bog", "bog", "fen"]


@pytest.mark.parametrize(
    "ids, keys",
    [("08 09 10", "10 8 9"), ("8 9 10", "10.0 8.0 9.0"), ("a.sorted.bam b.sorted.bam c.sorted.bam", "c a b")],
)
def test_ids_that_a_tool_has_respelt(cli, ids, keys):
    table = "id,x,y\n{},1,2.5\n{},4,1\n{},0,7\n".format(*ids.split())
    assert sites(cli, "id,site\n{},fen\n{},bog\n{},bog\n".format(*keys.split()), table=table) == ["bog", "bog", "fen"]


def test_a_spelling_that_tells_ids_apart_is_kept(cli):
    assert sites(cli, "id,site\n7,bog\n8,fen\n", table="id,x,y\n7,1,2.5\n07,4,1\n8,0,7\n") == ["bog", "", "fen"]


def test_an_id_that_repeats_is_refused(cli):
    write("m.csv", "id,site\na,bog\nb,bog\nc,fen\na,sea\n")
    cli.refuses(f"embed {write('t.csv', TABLE)} --metadata m.csv", "'a' repeats")


def test_words_for_missing_hold_in_the_metadata(cli):
    metadata = "id,site,depth\na,bog,4\nb,bog,-999\nc,fen,2\n"
    assert sites(cli, metadata, "--na -999 --where 'depth<5' -k 1") == ["bog", "fen"]


@pytest.mark.parametrize("option", ["--exclude site", "--label site"])
def test_options_may_name_any_column_of_the_metadata(cli, option):
    assert sites(cli, "site,name\nfen,c\nbog,a\nbog,b\n", option) == ["bog", "bog", "fen"]


def test_file_names_match_without_folder_and_suffix(cli):
    table = "id,x,y\nasm/E1.2.fna.gz,1,2.5\nasm/E2.fasta,4,1\nC:\\asm\\E3.fa,0,7\n"
    assert sites(cli, "id,site\nE3,fen\nE1.2,bog\nE2,bog\n", table=table) == ["bog", "bog", "fen"]
    assert "without folders and suffixes" in cli.err
    write("m.txt", "id,site\nE3,fen\nE2,bog\n")
    cli.refuses("embed t.csv --metadata m.txt", "none of the ids")


@pytest.mark.parametrize(
    "ids, words",
    [(range(30), "from 0"), (range(99), "from 0"), (range(1, 30), "lacks 30")],
)
def test_numbered_rows_must_match_completely(cli, ids, words):
    np.save("x.npy", blobs(30, 3))
    pd.DataFrame({"id": ids, "site": "bog"}).to_csv("m.csv", index=False)
    cli.refuses("embed x.npy --metadata m.csv", words, "--labels")


@pytest.mark.parametrize("rows, keys", [(range(1, 31), range(30)), (range(30), range(1, 31))])
def test_written_numbers_that_are_shifted_are_refused_too(cli, rows, keys):
    save("t.csv", blobs(30, 3), id=rows)
    pd.DataFrame({"id": keys, "site": "bog"}).to_csv("m.csv", index=False)
    cli.refuses("embed t.csv --metadata m.csv", "neighbour")


def test_the_metadata_may_give_the_label_and_the_id(cli):
    write("m.csv", "id,Site,name\na,bog,Ann\nb,bog,Bo\nc,fen,Cy\n")
    out, fit = cli.embed(f"{write('t.csv', TABLE)} --metadata m.csv --label site --id name")
    assert list(out) == ["name", "MDS1", "MDS2", "Site", "id"]
    assert fit["label"] == "Site"


def test_a_column_in_both_files_loses_nothing(cli):
    table = "id,x,y,site\na,1,2.5,old\nb,4,1,old\nc,0,7,fen\n"
    assert sites(cli, "id,site\na,bog\nb,bog\nc,fen\n", table=table) == ["bog", "bog", "fen"]
    assert list(cli.table("embed t.csv --metadata m.txt")["site.1"]) == ["old", "old", "fen"]


def test_a_dataframe_is_joined_by_its_index():
    frame = pd.DataFrame(blobs(3, 2), list("abc"), ["x", "y"])
    metadata = pd.DataFrame({"site": ["fen", "bog", "sea"]}, list("cab"))
    assert list(mdscli.embed(frame, metadata=metadata).coordinates.site) == ["bog", "sea", "fen"]


def test_metadata_needs_a_header(cli):
    write("m.txt", "a\tbog\nb\tbog\nc\tfen\n")
    cli.refuses(f"embed {write('t.csv', TABLE)} --metadata m.txt", "header")


def test_an_unknown_name_lists_the_columns_of_both_files(cli):
    write("m.csv", "id,site\na,bog\nb,bog\nc,fen\n")
    cli.refuses(f"embed {write('t.csv', TABLE)} --metadata m.csv --label sight", "x, y", "site", status=2)


def test_an_error_cell_may_be_taken_as_missing(cli):
    pd.DataFrame({"id": list("abc"), "depth": [1, "#DIV/0!", 3]}).to_excel("m.xlsx", index=False, engine="openpyxl")
    cli.refuses(f"embed {write('t.csv', TABLE)} --metadata m.xlsx", "--na '#DIV/0!'")
    assert list(cli.table("embed t.csv --metadata m.xlsx --na '#DIV/0!' --where 'depth>0' -k 1").id) == ["a", "c"]
