"""Samples in columns, taxonomic ranks, and new samples that have other taxa."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from support import blobs, write, xy

COUNTS = (np.abs(blobs(6, 5)) * 10).round().astype(int) + 1
SAMPLES = pd.DataFrame(COUNTS, columns=["gut", "skin", "oral", "soil", "lake"])
ASVS = [f"ASV_{row}" for row in range(1, 7)]
LINEAGES = ["k__B; p__A; g__x", "k__B; p__A; g__y", "k__B; p__C; g__", "k__B", "Unassigned", "k__B; p__C; g__z"]
BY_PHYLUM = np.array([COUNTS[0] + COUNTS[1], COUNTS[2] + COUNTS[5], COUNTS[3], COUNTS[4]])


def saved(before, after=None, samples=SAMPLES, name="t.tsv"):
    pd.concat([pd.DataFrame(before), samples, pd.DataFrame(after)], axis=1).to_csv(name, sep="\t", index=False)
    return name


def distances(counts):
    return pytest.approx(squareform(pdist(counts.T)), abs=1e-6)


START = [1000, 2000, 2500, 4000, 5200, 6000]
LAYOUTS = [
    ({"": ASVS}, None),
    ({"": ["TP53", "EGFR", "MYC", "GAPDH", "KRAS", "PTEN"]}, None),
    ({"Name": [f"ENSG{row:011}.2" for row in range(6)]}, None),
    ({"hash": [f"{row:032x}".replace("0", "a") for row in range(6)]}, None),
    ({"#OTU ID": range(6)}, {"taxonomy": LINEAGES}),
    ({"gene_id": [7157, 672, 1956, 348, 3569, 7124], "symbol": list("abcdef")}, {"padj": np.linspace(0, 1, 6)}),
    ({"": range(1, 7), "Gene": list("abcdef")}, {"Length": START}),
    ({"Geneid": list("abcdef"), "Chr": 7, "Start": START, "End": START, "Strand": "+", "Length": START}, None),
    ({"name": list("abcdef"), "taxonomy_id": START, "taxonomy_lvl": "S"}, {"gut_frac": np.linspace(0, 1, 6)}),
    ({"Metabolite": list("abcdef"), "m/z": np.linspace(90, 400, 6), "RT": np.linspace(1, 9, 6)}, None),
    ({"SNP": [f"rs{place}" for place in START], "CHROM": 1, "POS": START}, None),
    ({"clade_name": [f"k__B|s__{row}" for row in "abcdef"], "NCBI_tax_id": ["2", *["2|11"] * 5]}, None),
]


@pytest.mark.parametrize("before, after", LAYOUTS)
def test_genes_and_taxa_wait_for_a_decision(cli, before, after):
    cli.refuses(f"embed {saved(before, after)}", "--transpose", "--no-transpose")
    assert cli.square("t.tsv --transpose") == distances(COUNTS)
    assert cli.square("t.tsv --no-transpose") == distances(COUNTS.T)


@pytest.mark.parametrize("corner, name", [("", "Sample{}"), ("name", "WT_rep{}"), ("Species", "Site {}")])
def test_a_header_may_show_that_the_columns_are_samples(cli, corner, name):
    samples = SAMPLES.set_axis(map(name.format, range(5)), axis=1)
    cli.refuses(f"embed {saved({corner: list('abcdef')}, samples=samples)}", "--transpose")


def test_species_beside_abundances_may_be_in_rows(cli):
    saved({"Species": list("abcdef")}, samples=SAMPLES * (1 - np.eye(6, 5, dtype=int)))
    cli.refuses("embed t.tsv", "--transpose")


def test_a_map_of_taxa_keeps_their_traits(cli):
    traits = SAMPLES.rename(columns={"gut": "wing length"})
    assert cli.square(f"{saved({'Taxon': list('abcdef')}, samples=traits)} --no-transpose") == distances(COUNTS.T)


def test_reads_of_no_taxon_are_one_of_the_taxa(cli):
    pd.DataFrame(COUNTS.T, columns=[*ASVS[:5], "Unassigned;__"]).to_csv("t.csv")
    assert cli.square("t.csv") == distances(COUNTS)


def test_numbers_beside_taxa_may_describe_the_samples(cli):
    pd.DataFrame(COUNTS.T, columns=ASVS).assign(ph=[5.5, 7, 6.1, 8, 4.4]).to_csv("t.csv")
    cli.refuses("embed t.csv", "--exclude ph", "--include ph")
    assert cli.square("t.csv --exclude ph") == distances(COUNTS)
    assert cli.embed("t.csv --include ph")[1]["features"] == [*ASVS, "ph"]


def test_a_map_of_genes_is_read_back_without_a_question(cli):
    cli(f"embed {saved({'gene': ASVS})} --no-transpose -o map.csv")
    assert cli.embed("map.csv")[1]["n"] == 6


@pytest.mark.parametrize(
    "first",
    [{"taxon": ["oak", "fir"] * 3}, {"species": list("abcdef")}, {"buyer_id": [f"{row:a>32}" for row in range(6)]}],
)
def test_other_tables_are_taken_as_they_lie(cli, first):
    assert cli.square(saved(first)) == distances(COUNTS.T)


@pytest.mark.parametrize("first", [{}, {"Wellenlänge": np.arange(6) * 2.5 + 400}, {"trait": list("abcdef")}])
def test_the_first_column_names_the_rows_unless_it_is_a_sample(cli, first):
    assert cli.square(f"{saved(first)} --transpose") == distances(COUNTS)


def test_a_sample_that_the_rows_are_sorted_by_is_a_sample(cli):
    samples = SAMPLES.assign(gut=[900, 400, 90, 35, 8, 2])
    assert cli.square(f"{saved({}, samples=samples)} --transpose") == distances(samples.to_numpy())


def test_options_may_name_the_columns_as_they_lie(cli):
    saved({"gene": ASVS, "Length": START})
    assert cli.square("t.tsv --transpose --exclude skin,ASV_1") == distances(COUNTS[1:, [0, 2, 3, 4]])
    assert cli.embed("t.tsv --transpose --include length")[0].id[0] == "Length"


def test_a_gene_may_have_any_name_but_that_of_unassigned_reads(cli):
    saved({"gene": ["run", "rep", "No", "judge", "year", "__no_feature"]})
    assert cli.square("t.tsv --transpose") == distances(COUNTS[:5])


@pytest.mark.parametrize(
    "before, after",
    [
        ({"#OTU ID": ASVS}, {"taxonomy": LINEAGES}),
        ({"Taxonomy": LINEAGES}, None),
        ({"": ASVS}, {"Taxon": ["B(100);A(99);x(80);", "B(100);A(70);", "B;C", "B;", "unknown", "B;C;z"]}),
        ({"": ASVS}, {"Kingdom": [*"BBBB", "NA", "B"], "Phylum": [*"AAC", "NA", "NA", "C"], "Genus": list("uvwxyz")}),
    ],
)
def test_lineages_are_summed_up_to_a_rank(cli, before, after):
    assert cli.square(f"{saved(before, after)} --transpose --rank phylum") == distances(BY_PHYLUM)


def test_a_rank_that_is_not_there(cli):
    cli.refuses(f"embed {saved({'Taxonomy': LINEAGES})} --transpose --rank family", "phylum, genus", status=2)
    cli.refuses("embed $IRIS --rank genus", "no lineages", status=2)


def test_nested_ranks_may_be_columns(cli):
    write("t.csv", "id,k__B,k__B|p__A,k__B|p__C\na,10,4,6\nb,9.5,8,1.5\nc,7,0,7\n")
    cli.refuses("embed t.csv", "--rank phylum")
    assert cli.embed("t.csv --rank phylum")[1]["features"] == ["k__B|p__A", "k__B|p__C"]


@pytest.mark.parametrize("first", ["k__B", "k__B;__"])
def test_reads_that_stop_at_a_rank_are_no_parent(cli, first):
    write("t.csv", f"id,{first},k__B;p__A,k__B;p__C\na,1,4,6\nb,0.5,8,1.5\nc,2,0,7\n")
    assert len(cli.embed("t.csv")[1]["features"]) == 3


def test_new_samples_may_lack_taxa(cli):
    cli(f"embed {saved({'': ASVS})} --transpose --metric bray --save m.map")
    saved({"": ASVS}, samples=SAMPLES.mul([1, 1, 0, 1, 0, 1], axis=0), name="full.tsv")
    pd.read_csv("full.tsv", sep="\t").iloc[[5, 3, 1, 0]].to_csv("short.tsv", sep="\t", index=False)
    wanted = xy(cli.table("project m.map full.tsv --transpose"))
    assert xy(cli.table("project m.map short.tsv --transpose")) == pytest.approx(wanted)
    assert "count as 0: ASV_3, ASV_5" in cli.err
    cli.refuses("project m.map short.tsv", "--transpose")


def test_taxa_that_the_map_lacks_count_in_the_distance(cli):
    """The same as if the map had been fitted with rows of zeros for them."""
    zeros = SAMPLES.mul([1, 1, 1, 1, 0, 0], axis=0)
    cli(f"embed {saved({'': ASVS}, samples=zeros)} --transpose --metric bray --save all.map")
    cli(f"embed {saved({'': ASVS[:4]}, samples=SAMPLES[:4])} --transpose --metric bray --save some.map")
    assert cdist(COUNTS.T, zeros.T, "braycurtis").diagonal().min() > 0.05
    saved({"": ASVS})
    wanted = xy(cli.table("project all.map t.tsv --transpose"))
    assert xy(cli.table("project some.map t.tsv --transpose")) == pytest.approx(wanted)


def test_new_samples_take_the_same_rank(cli):
    saved({"#OTU ID": ASVS}, {"taxonomy": LINEAGES})
    fitted = xy(cli.table("embed t.tsv --transpose --rank phylum --save m.map"))
    cli.refuses("project m.map t.tsv --transpose", "--rank")
    assert xy(cli.table("project m.map t.tsv --transpose --rank phylum")) == pytest.approx(fitted)


def biom(name, rows):
    table = {
        "format": "Biological Observation Matrix 1.0.0",
        "matrix_type": "dense",
        "shape": [len(rows), 5],
        "rows": [{"id": ASVS[row], "metadata": {"taxonomy": LINEAGES[row].split("; ")}} for row in rows],
        "columns": [{"id": sample, "metadata": None} for sample in SAMPLES],
        "data": COUNTS[rows].tolist(),
    }
    return write(name, json.dumps(table))


def test_a_biom_file_has_its_lineages(cli):
    assert cli.square(f"{biom('t.biom', list(range(6)))} --rank phylum") == distances(BY_PHYLUM)


@pytest.mark.parametrize("options", ["", "--metric bray", "--metric jaccard", "--transform hellinger"])
def test_new_sparse_samples_land_where_dense_ones_do(cli, options):
    cli(f"embed {biom('old.biom', [0, 1, 2, 3])} {options} --save sparse.map")
    old, new = SAMPLES.mul([1, 1, 1, 1, 0, 0], axis=0), SAMPLES.mul([0, 1, 1, 0, 1, 1], axis=0)
    cli(f"embed {saved({'': ASVS}, samples=old)} --transpose {options} --save dense.map")
    wanted = xy(cli.table(f"project dense.map {saved({'': ASVS}, samples=new)} --transpose"))
    assert xy(cli.table(f"project sparse.map {biom('new.biom', [5, 2, 1, 4])}")) == pytest.approx(wanted, abs=1e-6)


def test_functions_are_measured_without_their_shares_by_taxon(cli):
    wholes = SAMPLES.set_axis([f"PWY-{row}" for row in range(6)])
    shares = [
        (wholes / 2).rename(lambda name, taxon=taxon: f"{name}|{taxon}") for taxon in ("g__A.s__a", "unclassified")
    ]
    pd.concat([wholes, *shares]).sort_index().to_csv("t.tsv", sep="\t", index_label="# Pathway")
    assert cli.square("t.tsv --transpose") == distances(COUNTS)
    assert "PWY-0|g__A.s__a" in cli.err
