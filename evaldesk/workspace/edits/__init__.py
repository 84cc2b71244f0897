"""Every change that a user can make, as a function from an evaluation to the next workspace."""

from evaldesk.workspace.edits.clinical import set_clinical
from evaldesk.workspace.edits.counts import (
    add_class,
    is_typed_table,
    paste_counts,
    remove_class,
    rename_class,
    set_all_counts,
    set_count,
    set_metric,
    set_other_study,
    step_count,
)
from evaldesk.workspace.edits.general import (
    Edit,
    change,
    change_terms,
    change_view,
    filter_to,
    open_other,
    remove_filter,
    set_zoom,
    show_metric,
    simulate,
)
from evaldesk.workspace.edits.model_thresholds import set_first_threshold, set_own_threshold
from evaldesk.workspace.edits.reading import ignore_label, reload, set_models, set_positive, set_reading
from evaldesk.workspace.edits.threshold import (
    go_to_nearest,
    reverse_direction,
    set_lower_is_positive,
    set_rule,
    set_target,
    set_threshold,
    step_threshold,
)
from evaldesk.workspace.edits.truth import set_truth

__all__ = [
    "Edit",
    "add_class",
    "change",
    "change_terms",
    "change_view",
    "filter_to",
    "go_to_nearest",
    "ignore_label",
    "is_typed_table",
    "open_other",
    "paste_counts",
    "reload",
    "remove_class",
    "remove_filter",
    "rename_class",
    "reverse_direction",
    "set_all_counts",
    "set_clinical",
    "set_count",
    "set_first_threshold",
    "set_lower_is_positive",
    "set_metric",
    "set_models",
    "set_other_study",
    "set_own_threshold",
    "set_positive",
    "set_reading",
    "set_rule",
    "set_target",
    "set_threshold",
    "set_truth",
    "set_zoom",
    "show_metric",
    "simulate",
    "step_count",
    "step_threshold",
]
