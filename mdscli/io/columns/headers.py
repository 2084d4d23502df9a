"""Headers that say which tool wrote the file, and so what its first columns are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mdscli.model.sheet import Sheet


class KnownHeader(NamedTuple):
    tool: str
    start: str  # its first names, between commas. None of these columns is measured
    id_column: int
    samples_in_columns: bool = False

    @property
    def width(self) -> int:
        return self.start.count(",") + 1


_QUALTRICS = (
    "StartDate,EndDate,Status,IPAddress,Progress,Duration (in seconds),Finished,RecordedDate,ResponseId,"
    "RecipientLastName,RecipientFirstName,RecipientEmail,ExternalReference,LocationLatitude,LocationLongitude,"
    "DistributionChannel,UserLanguage"
)
# Where one start begins another, the longer comes first.
KNOWN_HEADERS = (
    KnownHeader("mothur", "label,Group,numOtus", 1),
    KnownHeader("mothur", "label,Group,numASVs", 1),
    KnownHeader("mothur", "Representative_Sequence,total", 0, samples_in_columns=True),
    KnownHeader("mothur", "taxlevel,rankID,taxon,daughterlevels,total", 2, samples_in_columns=True),
    KnownHeader("MZmine", "row ID,row m/z,row retention time", 0, samples_in_columns=True),
    KnownHeader("BIOM", "#OTU ID", 0, samples_in_columns=True),
    KnownHeader("featureCounts", "Geneid,Chr,Start,End,Strand,Length", 0, samples_in_columns=True),
    KnownHeader("MetaPhlAn", "clade_name,NCBI_tax_id", 0, samples_in_columns=True),
    KnownHeader("MetaPhlAn", "clade_name", 0, samples_in_columns=True),
    KnownHeader("Bracken", "name,taxonomy_id,taxonomy_lvl", 0, samples_in_columns=True),
    KnownHeader("BED", "chr,start,end", 1, samples_in_columns=True),
    KnownHeader("BED", "chrom,start,end", 1, samples_in_columns=True),
    KnownHeader("PLINK", "CHR,SNP,(C)M,POS,COUNTED,ALT", 1, samples_in_columns=True),
    KnownHeader("PLINK", "FID,IID,PAT,MAT,SEX,PHENOTYPE", 1),
    KnownHeader("PLINK", "FID,IID,SOL", 1),
    KnownHeader("PLINK", "FID,IID,SID", 1),
    KnownHeader("PLINK", "FID,IID", 1),
    KnownHeader("PLINK", "IID", 0),
    KnownHeader("Qualtrics", _QUALTRICS, 8),
)
_LONGEST = max(header.width for header in KNOWN_HEADERS)


def known_header(names: Sequence[str] | None) -> KnownHeader | None:
    """Letter case and a leading # make no difference, and nor do row numbers that R or pandas has put first."""
    if names and not names[0] and (header := known_header(names[1:]) if any(names[1:2]) else None):
        return header._replace(start=f",{header.start}", id_column=header.id_column + 1)
    start = _plain(",".join(name.strip() for name in (names or ())[:_LONGEST]))
    return next((header for header in KNOWN_HEADERS if start.startswith(_plain(header.start))), None)


def _plain(start: str) -> str:
    return start.lstrip("# ").lower() + ","


def with_implied_header(sheet: Sheet) -> Sheet:
    """PLINK 1 and GCTA write their .eigenvec files without the header that PLINK 2 gives them."""
    if sheet.names is None and sheet.source.endswith(".eigenvec") and sheet.width > 2:
        return replace(sheet, names=["FID", "IID", *(f"PC{axis}" for axis in range(1, sheet.width - 1))])
    return sheet
