"""Currencies and units. Stored keys hold these names and factors, so they must never change."""

from decimal import Decimal


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, listed in table.items() for spelling in listed.split(",")}


CURRENCY_SIGNS = _spellings(
    {
        "USD": "$,us$",
        "GBP": "£",
        "EUR": "€",
        "JPY": "¥",
        "INR": "₹,rs,rs.",
        "KRW": "₩",
        "NGN": "₦",
        "ILS": "₪",
        "THB": "฿",
        "VND": "₫",
        "UAH": "₴",
        # By name, since their codes are everyday words: PHP, TRY, RUB.
        "PESO": "₱",
        "LIRA": "₺",
        "ROUBLE": "₽",
        "AUD": "a$,au$",
        "CAD": "c$,ca$",
        "NZD": "nz$",
        "SGD": "s$",
        "HKD": "hk$",
        "BRL": "r$",
        "KES": "ksh,kshs",
        "IDR": "rp,rp.",
        "PLN": "zł",
        "KRONE": "kr",  # Several countries have one, so it equals none of SEK, NOK and DKK.
    }
)
CURRENCY_INITIALS = {"r": "ZAR", "rm": "MYR"}
"""Only in capitals and before the number: "Rm 50" is a room."""
WORDLIKE_CODES = ("mad", "cop", "pen", "ron", "gel")
"""Only in capitals: "3 PEN" is money, and "3 pen" is not."""
CURRENCY_CODES = {
    code.lower(): code
    for code in (
        *CURRENCY_SIGNS.values(),
        *map(str.upper, WORDLIKE_CODES),
        *("CHF", "SEK", "NOK", "DKK", "CZK", "HUF", "CNY", "MXN", "ZAR", "AED", "SAR"),
        *("THB", "MYR", "TWD", "EGP", "PKR", "VND", "GHS", "TZS", "UGX", "ETB", "RWF", "XOF"),
        *("XAF", "ZMW", "QAR", "KWD", "OMR", "BHD", "JOD", "LKR", "BDT", "NPR", "CLP", "ARS"),
        *("UYU", "ISK", "BGN", "RSD", "KZT", "TND", "DZD", "FJD", "JMD", "TTD", "MUR", "BWP"),
    )
}
CURRENCY_WORDS = _spellings(
    {
        "USD": "dollar,dollars,us dollars,bucks",
        "GBP": "pound,pounds,pounds sterling,quid",
        "EUR": "euro,euros",
        "JPY": "yen",
        "INR": "rupee,rupees",
        "CNY": "yuan,rmb",
        "CHF": "francs,swiss francs",
        "ZAR": "rand",
        "NGN": "naira",
        "VND": "dong",
        "THB": "baht",
        "MYR": "ringgit",
        "AUD": "australian dollars",
        "CAD": "canadian dollars",
    }
)
SMALL_CHANGE = _spellings({"USD": "cent,cents,¢", "GBP": "pence,p"})

SCALES = {
    **dict.fromkeys(("k", "thousand", "grand"), 10**3),
    **dict.fromkeys(("lakh", "lakhs"), 10**5),
    **dict.fromkeys(("m", "mm", "mn", "mil", "million"), 10**6),
    **dict.fromkeys(("crore", "crores"), 10**7),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    **dict.fromkeys(("tn", "trillion"), 10**12),
    "dozen": 12,
}

# Months are kept apart from seconds, because a month is no fixed number of days.
_MEASURES = {
    "second": {
        "1e-9": "ns,nanosecond",
        "1e-6": "µs,μs,microsecond",
        "0.001": "ms,msec,millisecond",
        "1": "s,sec,second",
        "60": "min,minute",
        "3600": "h,hr,hour",
        "86400": "d,day,calendar day",
        "604800": "wk,week",
        "1209600": "fortnight",
    },
    "month": {"1": "mo,mth,month", "3": "quarter", "12": "yr,year"},
    "working_day": {"1": "business day,working day,work day,workday"},
    "working_hour": {"1": "business hour,working hour"},
    "byte": {
        "1": "byte",
        **{f"1e{3 * n}": f"{p[0]}b,{p}byte" for n, p in enumerate(("kilo", "mega", "giga"), 1)},
        "1e12": "tb,terabyte",
        "1e15": "pb,petabyte",
        **{str(1024**n): f"{prefix}ib" for n, prefix in enumerate("kmgt", 1)},
    },
    "bps": {"1e3": "kbps", "1e6": "mbps", "1e9": "gbps"},
    "metre": {
        "0.001": "mm,millimetre,millimeter",
        "0.01": "cm,centimetre,centimeter",
        "1": "m,metre,meter",
        "1000": "km,kilometre,kilometer",
        "0.0254": "inch,inches",
        "0.3048": "ft,foot,feet",
        "1609.344": "mi,mile",
    },
    "square_metre": {
        "1": "sqm,sq m,m2,m²,㎡,square metre,square meter",
        "0.09290304": "sqft,sq ft,square foot,square feet",
        "10000": "ha,hectare",
        "4046.8564224": "acre",
    },
    "gram": {
        "1e-6": "mcg,microgram",
        "0.001": "mg,milligram",
        "1": "g,gram",
        "1000": "kg,kilo,kilogram",
        "1e6": "t,tonne,metric ton",
        "453.59237": "lb",
        "28.349523125": "oz,ounce",
    },
    "litre": {"0.001": "ml,millilitre,milliliter", "1": "l,litre,liter"},
    "watt": {"1": "watt", "1e3": "kw,kilowatt", "1e6": "mw,megawatt"},
    "watt_hour": {"1e3": "kwh", "1e6": "mwh"},
    "volt": {"1": "v,volt", "1e3": "kv"},
    "hertz": {"1": "hz", "1e3": "khz", "1e6": "mhz", "1e9": "ghz"},
    "volt_ampere": {"1e3": "kva", "1e6": "mva"},
    "ampere": {"1": "amp,ampere"},
    "pascal": {"1e3": "kpa", "1e6": "mpa", "1e5": "bar", "6894.757": "psi"},
    "lux": {"1": "lux"},
    "decibel": {"1": "db,dba,decibel"},
    "rpm": {"1": "rpm"},
    "rps": {"1": "rps,qps"},
    "ppm": {"1": "ppm"},
    "celsius": {"1": "°c,° c,ºc,celsius,degrees c,degrees celsius"},
    "fahrenheit": {"1": "°f,° f,ºf,fahrenheit,degrees f,degrees fahrenheit"},
    "degree": {"1": "°,degree"},
    "time": {"1": "x,×,time"},
    "%": {"1": "%,percent,per cent,pct", "0.01": "bp,basis point"},
    "percentage_point": {"1": "pp,percentage point"},
    "person": {"1": "person,people,staff,employee,head,fte"},
    "seat": {"1": "seat,licence,license"},
}
UNITS = {
    spelling + plural: (unit, Decimal(factor))
    for unit, sizes in _MEASURES.items()
    for factor, listed in sizes.items()
    for spelling in listed.split(",")
    for plural in (("", "s") if len(spelling) > 1 else ("",))
    if spelling + plural != "has"
}
"""Each spelling, with the unit that it is stored in and how many of those it makes."""

RATE_WORDS = _spellings(
    {
        "hour": "hourly",
        "day": "daily",
        "night": "nightly",
        "week": "weekly",
        "month": "monthly,pcm",
        "quarter": "quarterly",
        "year": "yearly,annually,p.a.,p.a,pa",
    }
)
RATE_UNITS = _spellings(
    {
        "second": "s,sec,second",
        "minute": "min,minute",
        "hour": "h,hr,hour",
        "day": "d,day,diem",
        "night": "night",
        "week": "wk,week",
        "month": "m,mo,mth,month",
        "quarter": "qtr,quarter",
        "year": "y,yr,year,annum",
        "person": "person,head,employee",
        "seat": "seat,licence,license,user",
    }
)

DIMENSIONS = {
    **dict.fromkeys(("second", "month", "working_day", "working_hour"), "duration"),
    **dict.fromkeys(("celsius", "fahrenheit", "degree"), "temperature"),
    **dict.fromkeys(("person", "seat", "user"), "people"),
    **dict.fromkeys(CURRENCY_CODES.values(), "money"),
}
"""Units that cannot be converted, yet measure the same thing."""
