"""An impartial game that is tabulated by its heaps."""

from bestplay.core.deferred import deferred
from bestplay.impartial.games.game import Impartial
from bestplay.impartial.options import SequenceOptions
from bestplay.kinds import AnyKind, Kind

KIND: AnyKind = Kind(
    result_kind="sequence",
    noun="a heap game",
    public_type="impartial.games.game:Impartial",
    options=SequenceOptions,
    stored_options=("misere",),
    from_rule=Impartial,
    solve=deferred("impartial.sequence:tabulate"),
    check=deferred("verify.sequence:check_sequence"),
    text=deferred("show.sequence:describe_sequence"),
    why_stopped=deferred("show.stops:in_a_table"),
    plot=deferred("show.plots.sequence:draw_sequence", tabulate=deferred("impartial.sequence:first_values")),
)
