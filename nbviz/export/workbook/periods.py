"""The formula that reads a month or a quarter, in the spellings of `nbviz.table.dates`."""

from nbviz.table.dates import USUAL_FIRST_YEAR
from nbviz.table.names import MONTHS


def first_day(text: str) -> str:
    """Of 2024-03, 03/2024, Mar 2024, Mar-24 or 2024 Q1."""
    year_first = _are_digits(f"LEFT({text},3)")
    short_year = f"{USUAL_FIRST_YEAR}+MOD(RIGHT({text},2)-{USUAL_FIRST_YEAR},100)"
    last_year = f"IF({_are_digits(f'RIGHT({text},3)')},RIGHT({text},4),{short_year})"
    year = f"IF({year_first},LEFT({text},4),{last_year})"
    names = ",".join(f'"{month[:3]}"' for month in MONTHS)
    numbers = ",".join(map(str, range(1, 13)))
    named = f"SUMPRODUCT(ISNUMBER(SEARCH({{{names}}},{text}))*{{{numbers}}})"
    after_year, before_year = f'SUBSTITUTE(MID({text},6,2),"月","")', f"LEFT({text},LEN({text})-5)"
    month = f"IF({named}>0,{named},IF({year_first},{after_year},{before_year}))"
    of_quarter = f'3*MID({text},SEARCH("Q",{text})+1,1)-2'
    return f"DATE({year},IFERROR({of_quarter},{month}),1)"


def _are_digits(three: str) -> str:
    return f'SUMPRODUCT(--ISNUMBER(FIND(MID({three},{{1,2,3}},1),"0123456789")))=3'
