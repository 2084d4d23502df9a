"""What a name says about its column or row. Every word that the inference knows is in this one table.

A name is matched as lower-case words: `SampleNo`, `sample_no` and `Sample No.` are all "sample no".
"""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cached_property

NAMES_TO_JUDGE = 200
MOST_WORDS = 4  # in the name of a total; more are a sentence

_NUMBER = "no|nr|num|number|nummer|n[uú]m[eé]ro|nº|n°|#|code|idx|index|号"
# What a study numbers, and never counts or measures under that name.
_UNIT = (
    "judge|panell?ist|assessor|taster|consumer|rater|observer|session|subject|subj|participant|respondent|"
    "((bio|tech)[a-z]* ?)?(rep|replicate|replication)|"
    "patient|specimen|batch|site|plot|subplot|station|transect|quadrat|trial|vial|accession|"
    "prüfer|proband|wiederholung|sitzung|juge|sujet|r[ée]p[ée]tition|s[ée]ance|[ée]chantillon|"
    "juez|sujeto|r[ée]plica|repetici[oó]n|sesi[oó]n|muestra|parcela|amostra|giudice|campione|重复|评委|样本|样方"
)
# The same, where the word may also head a count or a cover: "tree" beside "shrub".
_THING = (
    "block|run|lot|lane|plate|well|cage|tank|pen|litter|animal|mouse|rat|tree|plant|fold|case|record|row|item|"
    "obs|observation|student|customer|person|individual|school|experiment|expt|serial|probe|repeat|"
    "entry|tag|panel|treatment|trt|(.* )?instance|phone|strain|isolate|relev[ée]|c[oó]digo|codice|sku|.* key"
)
# Words that say nothing alone, but do with "number" after them.
_NUMBERED = (
    "sample|student|customer|person|case|record|serial|observation|item|experiment|run|block|cage|class|group|team|"
    "entry|roll|reg|ref|catalog(ue)?|order|account|phone|tag|lab|object|user|geo"
)
_SUM = r"totals?|totale|totaal|totaux|sums?|summe|suma|somme|soma|gesamt|insgesamt|итого|всего|总分|总和|總分"
_MEAN = "means?|average|avg|mittel(wert)?|durchschnitt|moyenne|m[eé]dia|promedio|平均[值値分数]?"


class Named(Enum):
    """Each kind of name, as a regular expression."""

    ID = r"(# ?)?((sample|feature|otu|row) ?)?id|row ?names"
    KEY = rf"{ID}|(# ?)?(sample( ?name)?|[fi]id)|.* id"  # never a measurement, though it may repeat
    LABEL = "labels?|class|species|target|group|cluster|category"

    # The next six matter only above whole numbers.
    UNIT = _UNIT
    NUMBERING = (
        rf"{_UNIT}|({_UNIT}|{_NUMBERED}) ?({_NUMBER})|({_THING}) ?(no|nr|#)|({_UNIT}|{_NUMBERED})id|"
        r"id( .*|no|nr|num(ber)?)|[epsu]id|#|№|s ?no|s[lr] no|seq ?no?|lfd nr|matrikel(nummer|nr)?|номер|"
        r"barcode|zip|(zip|post|postal|area) ?code( .*)?|plz|fips|date|timestamp|"
        ".*(代码|学号|编号|序号|工号|編號|序號|學號|番号|번호)"
    )
    PERHAPS_NUMBERING = rf"{_THING}|(.* )?({_NUMBER})|(nr|nº|n°|№) .*|.*nummer|.*[^aeiou]nr|rank|order"
    CALENDAR = "year|yr|month|day|week|weekday|quarter|hour|jahr|monat|ann[ée]e|mois|jour|año|ano|mes|年份?|月份?"
    QUANTITY = (
        "(.* )?(age|times?|years|months|weeks|days|hours|minutes|dose|conc|concentration|temp|temperature|"
        "pressure|volt|voltage|depth|height|length|width|size|area|weight|mass|distance|elevation|altitude|speed|"
        "lat|latitude|lon|long|longitude|easting|northing|price|income|salary|population|count|reads|score|"
        "gdp|sales|revenue|cost|votes|calories|yield|per|mm|cm|km|kg|mg|ml)( .*)?|[xyz] .*|.* [xyz]"
    )
    VARIABLE = "[a-hj-mo-z]"  # i and n may count the rows

    # Rows and columns that sum up others.
    TOTAL = rf"(.* )?(grand|sub|col|column|row|zwischen|gesamt)?({_SUM})( .*)?|all|overall|.*[合总總小][计計]"
    MEAN = rf"(.* )?({_MEAN})( .*)?|all|overall"
    MEDIAN = "median|mediana|m[eé]diane|中位数"
    DEVIATION = r"s ?d|st(an)?d(ard)?( ?dev(iation)?)?|st ?dev|standardabweichung|[ée]cart type|标准差"
    COUNT = "n|count"
    OTHER_STATISTIC = r"(min|max)(imum)?|range|s ?e ?m?|std err(or)?|cv|rsd|var(iance)?|iqr|q[13]|percent(age)?|.*%.*"

    # In a table that has its samples in columns.
    FEATURES = (
        "(# ?)?((ensembl |entrez )?(gene|transcript|otu|asv|zotu|clade|probe ?set)s?( ?(id|name|symbol|family))?|"
        "(feature|probe|target|(.* )?protein|peak|tax(onomy)?) ?ids?|snp|orf|locus tag|protein group|"
        "hgnc symbol|mi ?rna|metabolite|pathway|id ref|"
        "taxonomy|taxon|taxa|lineage|representative sequence|gen|gène|基因)"
    )
    # These may head a table of traits as well.
    PERHAPS_FEATURES = (
        "species|genus|family|phylum|scientific name|art|esp[èe]ces?|especies?|物种|"
        "genome|function|feature|contig|marker"
    )
    SITE = r"(site|plot|station|quadrat|transect|样[地方点]) ?\d+"
    SAMPLE = (
        r"(sample|[sed]rr|gsm|(.* )?(ctrl|control|wt|ko|trt|treated|tumou?r|normal)( rep)?) ?\d+|.* bam|(tcga|lfq) .*"
    )
    ANNOTATION = (
        "((gene|transcript|exon|protein|seq|sequence|eff|effective) ?)?"
        "(length|chr|chrom|chromosome|start|end|stop|strand)( name| position| pos| bp)?|"
        "gene size|(.* )?tax(onomy)? ?id|pos(ition)?|width|entrez.*|gc( content)?|confidence|.* frac|"
        "(row )?(m ?z|rt|retention time)( min)?|"
        "base mean|log ?2? ?(fc|fold change)|log cpm|lfc se|stat|(adj )?[pq] ?(val(ue)?|adj)|fdr"
    )
    LINEAGE = "taxonomy|taxon|lineage|consensus ?lineage|classification"
    # The reads that htseq and STAR could give to no gene.
    UNASSIGNED = "(n )?(no ?feature|ambiguous|unmapped|multimapping)|too low a ?qual|not aligned|alignment not unique"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self.value)

    def fits(self, name: str) -> bool:
        return self._pattern.fullmatch(_words(name)) is not None

    def among(self, names: Sequence[str], columns: Iterable[int]) -> list[int]:
        """The columns that are named so. Passing over those that end in a digit keeps a wide table cheap."""
        return [column for column in columns if not names[column][-1:].isdigit() and self.fits(names[column])]


_UNNAMED = {"Unnamed: 0", "Unnamed: 0.1", "level_0", "...1"}  # what pandas and readr call a column of row names
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.:/()\[\]-]+")
# Some part of each word for a sum, a mean or a deviation: a quick way to find the few rows worth a closer look.
SUMMARY_HINT = re.compile(f"{_SUM}|{_MEAN}|sd|std|计|計")
# The ids that databases and pipelines give to genes and taxa.
_FEATURE_ID = re.compile(
    r"(?i:(asv|z?otu|gene)[ _.-]?\d+)|ENS[A-Z]*[GTP]\d{6,}.*|[NX][MR]_\d{6,}.*|FBgn\d+|WBGene\d+|AT[1-5]G\d{5}.*|"
    r"\d+(_[a-z])?_at|cg\d{8}|K\d{5}|\w{3}-(miR|let)-.*|[0-9a-f]{32}|[ACGT]{50,}|([dk]|sk|D_0)__.*|"
    r"rs\d{3,}(_[ACGT])?|TRINITY_.*|(EC|GO):\d.*"
)
# What such tables call the reads that belong to none of their taxa.
_REMAINDER = re.compile(r"(?i)(un(assigned|classified|known|mapped)|others?)\b.*")
UBIQUITOUS_GENE = ("GAPDH", "Gapdh")  # a list of symbols has no pattern, but it has this one


def _words(name: str) -> str:
    if name.isalnum() and (name.islower() or name.isupper() or name.istitle()):
        return name.lower()  # one word, as most are
    return _BETWEEN_WORDS.sub(" ", name).strip().lower()


def named_like_id(name: str) -> bool:
    return name in _UNNAMED or Named.ID.fits(name)


def named_like_key(name: str) -> bool:
    return name in _UNNAMED or (not name[-1:].isdigit() and Named.KEY.fits(name))


def names_a_role(name: str) -> bool:
    return named_like_key(name) or Named.LABEL.fits(name)


def names_a_summary(name: str) -> bool:
    kinds = (Named.TOTAL, Named.MEAN, Named.MEDIAN, Named.DEVIATION, Named.COUNT, Named.OTHER_STATISTIC)
    return name.count(" ") < MOST_WORDS and any(kind.fits(name) for kind in kinds)


def is_gene_or_taxon(name: str) -> bool:
    return bool(_FEATURE_ID.fullmatch(name) or _REMAINDER.fullmatch(name))


def mostly_genes_or_taxa(names: Sequence[str], share: float) -> bool:
    sample = names[:: len(names) // NAMES_TO_JUDGE + 1]
    return sum(map(is_gene_or_taxon, sample)) >= share * len(sample) and any(map(_FEATURE_ID.fullmatch, sample))
