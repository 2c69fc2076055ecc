"""A game as one seat saw it."""

from tests.logs.games import changed


def seen_from(seat, events):
    def hide(event):
        if event["type"] == "start_kyoku":
            deals = enumerate(event["tehais"])
            event["tehais"] = [deal if own == seat else ["?"] * 13 for own, deal in deals]
        elif event["type"] == "tsumo" and event["actor"] != seat:
            event["pai"] = "?"
        return [event]

    return changed(events, hide)
