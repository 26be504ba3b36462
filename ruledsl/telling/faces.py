"""Tells the kinds of face apart, for the terminal and for paper: a playing card, and one with figures or text."""

from ruledsl.views import Card

SUIT_SIGNS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
_COURTS = ("jack", "queen", "king", "ace")


def is_worded(face: Card) -> bool:
    return bool(face.figures or face.text)


def rank_and_suit(face: Card) -> tuple[str, str] | None:
    """Such as ("Q", "diamonds"). Only a playing card has them."""
    columns = dict(face.columns)
    rank, suit = columns.get("rank"), columns.get("suit")
    if isinstance(suit, str) and suit in SUIT_SIGNS and (isinstance(rank, int) or rank in _COURTS):
        return rank[0].upper() if isinstance(rank, str) else str(rank), suit
    return None
