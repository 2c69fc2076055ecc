"""The optional tables of three players all in. No stage builds them."""

from handtables.cards.three_way.orders import NAMES, ORDERS
from handtables.store.schema import Basis, Column, LargeTable, Type

ROW = Column("row", Type.INT32, "The row's number, from 0.")
HANDS = ("hand_a", "hand_b", "hand_c")
PLACES = "The deals and boards on which a, b and c come in the places {}, {} and {}."

THREE_WAY = LargeTable(
    "holdem_three_way",
    "Every three hold'em classes all in before the flop, with their finishing orders. The counts "
    "go over every choice of a hand for a, for b and for c, and every board.",
    key=("part", "row"),
    columns=(
        Column("part", Type.INT8, "The row divided by 2^16, rounded down."),
        ROW,
        Column("hand_a", Type.TEXT, "A class, such as AA, AKs or AKo."),
        Column("hand_b", Type.TEXT, "One that is not before `hand_a`, in the order of text."),
        Column("hand_c", Type.TEXT, "One that is not before `hand_b`."),
        *(
            Column(name, Type.INT64, PLACES.format(*own))
            for name, own in zip(NAMES, ORDERS, strict=True)
        ),
    ),
    command="three-way",
    title="three-way table",
    options=(),
    version=1,
    group_rows=1 << 11,
)

EQUILIBRIA = LargeTable(
    "holdem_push_fold_three",
    "Push or fold among three equal stacks, for chips and with no ante: the equilibrium.",
    key=("stack", "row"),
    basis=Basis.SOLVED,
    columns=(
        Column("stack", Type.INT8, "Each one before posting, in big blinds: 1 to 20."),
        ROW,
        Column("spot", Type.TEXT, "Who decides, and against whom, such as big_blind_vs_button."),
        Column("hand", Type.TEXT, "A class, such as AA, AKs or AKo."),
        Column("share", Type.DOUBLE, "How often it goes in."),
        Column("gain", Type.DOUBLE, "What that earns over a fold, in big blinds."),
        Column("value", Type.DOUBLE, "The seat's mean result, over all its hands and spots."),
        Column("still_to_gain", Type.DOUBLE, "The most that the seat could add to it alone."),
    ),
    command="three-way",
    title="table of three-way equilibria",
    options=(),
    version=1,
)
