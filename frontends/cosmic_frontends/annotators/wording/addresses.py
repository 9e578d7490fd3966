"""Postal addresses and other contact details, by their shape. A number near `drive` or `place` is not enough."""

import re

from cosmic_lang.text.patterns import lazy_pattern

_NAME = r"(?!(?:And|The|Your|Our|To|For|Of|In|On|That|Who|With)\b)(?:[A-ZÀ-Ý][\w'’.-]{0,30}|\d{1,3}(?:st|nd|rd|th|e)?)"
_STREET = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|crescent|cres|parkway|pkwy|square|sq|plaza|highway|hwy"
    "|mall|court|ct|circle|terrace|trail|way|place|pl|quay|row|close|broadway"
)
_STREET_BEFORE_NAME = "rue|boulevard|boul|bd|avenue|av|chemin|ch|place|allée|route|rang|montée|quai"
_STREET_BEFORE_NUMBER = r"(?:Via|Viale|Piazza|Corso|Calle|Avenida|Paseo|Plaza|Rua) [^\d,.]{3,40},? \d{1,4}\b"
_REGION = (
    "AB|BC|MB|NB|NL|NS|NT|NU|ON|PE|QC|SK|YT|Alberta|British Columbia|Manitoba|New Brunswick|Newfoundland|Nova Scotia"
    "|Ontario|Qu[eé]bec|Saskatchewan|Yukon"
)
_CANADIAN_POSTCODE = r"\b[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b"
_POSTCODE = rf"{_CANADIAN_POSTCODE}|\b[A-Z]{{2}},? \d{{5}}\b|\b[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}\b"
_AFTER_STREET = (
    r"\.?(?: (?:[NSEW]{1,2}|North|South|East|West)\b\.?)?"
    rf"(?= ?(?:$|[,.;|·•(#–-]|(?i:suite|unit|floor)\b)|.{{0,50}}?(?:{_POSTCODE}|\b(?:{_REGION})\b))"
)
_SHAPES = (
    rf"\b\d{{1,6}}[A-Za-z]?,? (?:{_NAME} ){{1,4}}(?=[A-Z])(?i:{_STREET})\b{_AFTER_STREET}",
    rf"\b\d{{1,6}},? (?i:{_STREET_BEFORE_NAME})\b\.? (?:d[eu]s? |de l[a'’] ?|d['’])?{_NAME}",
    _STREET_BEFORE_NUMBER,
    r"\b[A-ZÄÖÜ][\w-]{2,40} ?(?i:straße|strasse|str\.|weg|platz|allee|gasse|straat|laan|gracht) \d{1,4}\b",
    r"\b(?i:p\.? ?o\.? box|post office box|case postale|boîte postale|c\.p\.|postfach|postbus) ?#?\d+",
    rf"\b\d{{1,6}} [^\d]{{3,60}}?(?:{_POSTCODE})",
    rf"\b\d{{1,6}} [A-Z][^\d,]{{3,40}}, [A-Z][^\d,]{{2,30}}, (?:{_REGION})\b",
)
_ADDRESS = lazy_pattern("|".join(_SHAPES))
_PERHAPS_ADDRESS = lazy_pattern(rf"{_CANADIAN_POSTCODE}|\b\d{{1,6}} [^\d]{{3,40}}, (?:{_REGION})\b")
_CONTACT_DETAIL = lazy_pattern(
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.\w[\w.]{1,60}\b"
    r"|(?i:\b(?:https?://|www\.)[\w-]+(?:\.[\w-]+)+|(?<![\w-])[\w-]{2,63}\.(?:com|ca|org|net|io|example)\b)"
    r"|(?<!\d)\+?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\+\d[\d .()-]{7,16}\d"
)
_DIGIT = re.compile(r"\d")
_SIGN_OF_CONTACT = re.compile(r"\d{3}|\w\.\w\w")


def postal_address(text: str) -> tuple[str, bool] | None:
    """The start of the first address in a text, and whether it is in doubt."""
    if not _DIGIT.search(text):
        return None
    certain = _ADDRESS.search(text)
    found = certain or _PERHAPS_ADDRESS.search(text)
    return (found[0], not certain) if found else None


def contact_detail(text: str) -> str | None:
    """The first phone number, email address or web address in a text."""
    found = _CONTACT_DETAIL.search(text) if _SIGN_OF_CONTACT.search(text) else None
    return found[0] if found else None
