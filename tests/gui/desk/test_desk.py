import pytest

from evaldesk.workspace import edits


@pytest.mark.parametrize(
    ("edit", "fields", "named"),
    [
        (edits.change_terms, {"beta": 0.0}, "beta"),
        (edits.change_view, {"bins": 1}, "--bins"),
        (edits.change_view, {"order": "height"}, "--order"),
    ],
)
def test_no_edit_sets_what_a_saved_file_or_a_command_would_refuse(user, edit, fields, named):
    desk = user.window.desk
    before = desk.evaluation.workspace
    desk.apply(edit, **fields)
    user.settle()
    assert named in user.says()
    assert desk.evaluation.workspace is before
    assert not desk.can_undo()
