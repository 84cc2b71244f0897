import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from evaldesk.load import reader
from evaldesk.present.warnings.checks import warnings_for

CLEAN = "label,score\n1,0.9\n1,0.4\n0,0.6\n0,0.2\n0,0.1\n"
UNCLEAR = "alpha,beta,gamma\n" + "1,1,0.9\n1,0,0.7\n0,1,0.6\n0,0,0.2\n1,0,0.3\n0,0,0.1\n" * 3


def answer(user, dialog):
    user.qtbot.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    user.settle()


def test_a_clear_file_opens_with_no_question_and_is_remembered(start, write):
    user = start()
    user.open(write(CLEAN))
    assert user.matrix() == [[1, 1], [1, 2]] and "scores.csv · 5 rows" in user.says()
    again = start()
    again.menu("File", "Open recent", f"scores.csv  ({write(CLEAN).parent})")
    assert again.matrix() == [[1, 1], [1, 2]]


def test_a_file_is_dropped_and_cells_are_pasted(start, write):
    user = start()
    user.drop(write(CLEAN))
    assert user.matrix() == [[1, 1], [1, 2]]
    QApplication.clipboard().setText("truth\tscore\nyes\t0.8\nno\t0.1\n")
    user.act("paste")
    assert user.matrix() == [[1, 0], [0, 1]] and "Pasted cells" in user.says()


def test_a_bad_file_is_named_and_what_was_open_stays(user, payments, write):
    user.open(write("", "blank.csv"))
    assert "blank.csv" in user.window.banner.text() and "empty" in user.window.banner.text()
    assert user.matrix() == payments.matrix(0.5)


def test_reading_leaves_the_window_alive_and_can_be_cancelled(user, payments, write, monkeypatch):
    release, load = threading.Event(), reader.load
    monkeypatch.setattr(reader, "load", lambda *given: release.wait(30) and load(*given))
    user.will_choose(write(CLEAN))
    user.window.opener.browse()
    user.qtbot.waitUntil(lambda: "Cancel" in user.says())
    user.find("histogram").line.setValue(0.3)
    assert user.matrix() == payments.matrix(0.3) and not user.window.desk.workers.current.future.done()
    user.window.desk.workers.cancel_all()
    release.set()
    user.settle()
    assert user.matrix() == payments.matrix(0.3) and "Cancel" not in user.says()


def test_the_toolbar_changes_columns_class_and_direction(user, payments):
    bar = user.window.source_bar
    user.choose(bar.score, "challenger")
    (tp, fn), (fp, tn) = payments.matrix(0.5, scores=payments.new)
    assert user.matrix() == [[tp, fn], [fp, tn]]
    user.choose(bar.positive, "0")
    assert user.matrix() == [[fp, tn], [tp, fn]]
    user.qtbot.mouseClick(bar.direction, Qt.MouseButton.LeftButton)
    assert bar.direction.text() == "≤" and user.matrix()[0][0] == ((payments.new <= 0.5) & ~payments.truth).sum()
    assert [bar.score.itemText(place) for place in range(bar.score.count())] == ["score", "challenger"]
    user.choose(bar.truth, "site")
    assert user.window.banner.text() and bar.truth.currentText() == "label"


def test_an_unsupported_guess_is_pointed_out_until_it_is_confirmed(start, write):
    user = start(write("animal,score\ncat,0.2\ndog,0.7\ncat,0.4\ndog,0.9\n"))
    bar = user.window.source_bar
    assert bar.positive.property("role") == "guessed"
    user.turn_to_warning("“dog” is a guess")
    user.choose(bar.positive, "dog")
    assert not bar.positive.property("role")
    with pytest.raises(AssertionError, match="no warning says"):
        user.turn_to_warning("is a guess")


def test_a_doubt_opens_the_dialog_and_its_answer_is_remembered(start, write):
    user = start()
    user.open(write(UNCLEAR))
    dialog = user.find("import_dialog")
    assert "alpha" in dialog.question.text() and "--" not in dialog.question.text()
    assert "1: 9, 0: 9" in dialog.outcome.text()
    user.choose(dialog.roles["beta"], "Truth")
    assert "1: 6, 0: 12" in dialog.outcome.text()
    answer(user, dialog)
    assert user.matrix() == [[6, 0], [3, 9]]
    again = start()
    again.open(write(UNCLEAR + "0,1,0.1\n", "next.csv"))
    assert again.matrix() == [[6, 1], [3, 9]] and "as you chose" in again.window.banner.text()


def test_cancelling_the_dialog_changes_nothing(user, payments, write):
    user.open(write(UNCLEAR))
    user.find("import_dialog").reject()
    user.settle()
    assert user.matrix() == payments.matrix(0.5)


def test_text_among_the_scores_is_skipped_on_request(start, write):
    user = start()
    user.open(write(CLEAN * 1 + "1,<0.01\n" + "0,0.3\n" * 20))
    dialog = user.find("import_dialog")
    assert "<0.01" in dialog.question.text() and not dialog.open_button.isEnabled()
    dialog.rows.skip.click()
    user.settle()
    answer(user, dialog)
    assert user.matrix() == [[1, 1], [1, 22]]
    user.turn_to_warning("line 7")


def test_a_bare_matrix_asks_which_class_is_positive(start, write):
    user = start()
    user.open(write("125,25\n10,40\n"))
    dialog = user.find("import_dialog")
    assert not dialog.open_button.isEnabled()
    user.choose(dialog.choices["positive"], "1")
    answer(user, dialog)
    assert user.matrix() == [[40, 10], [25, 125]]


def test_a_file_with_no_truth_is_offered_a_join(start, write):
    user = start()
    user.open(write("id,score\n11,0.9\n12,0.2\n13,0.7\n14,0.1\n"))
    dialog = user.find("import_dialog")
    user.will_choose(write("id,label\n14,0\n13,0\n12,1\n11,1\n", "answers.csv"))
    dialog.rows.join.click()
    user.settle()
    user.choose(dialog.choices["on"], "id")
    answer(user, dialog)
    assert user.matrix() == [[1, 1], [1, 1]]


def test_the_dialog_chooses_a_sheet(start, workbook):
    user = start()
    user.open(
        workbook(first={"label": [1, 0] * 2, "p": [0.9, 0.2] * 2}, second={"label": [1, 0] * 5, "p": [0.9, 0.2] * 5})
    )
    dialog = user.find("import_dialog")
    user.choose(dialog.choices["sheet"], "second")
    answer(user, dialog)
    assert user.matrix() == [[5, 0], [0, 5]]


def test_the_dialog_chooses_the_sheet_to_join(start, write, workbook):
    user = start()
    user.open(write("id,score\n11,0.9\n12,0.2\n13,0.7\n14,0.1\n"))
    dialog, ids = user.find("import_dialog"), [11, 12, 13, 14]
    user.will_choose(workbook(draft={"id": ids, "label": [1, 1, 0, 0]}, final={"id": ids, "label": [1, 1, 1, 0]}))
    dialog.rows.join.click()
    user.settle()
    assert "“draft”, “final”" in dialog.question.text()
    user.choose(dialog.choices["join_sheet"], "final")
    answer(user, dialog)
    assert user.matrix() == [[2, 1], [0, 1]]


def test_the_dialog_changes_the_encoding_on_request(start, tmp_path):
    (tmp_path / "pets.csv").write_bytes("label,score\nchât,0.9\nchien,0.2\n".encode("cp1252"))
    user = start(tmp_path / "pets.csv")
    user.act("import_options")
    dialog = user.find("import_dialog")
    user.choose(dialog.choices["encoding"], "cp1251")
    assert "chвt" in dialog.outcome.text()
    dialog.reject()


def test_a_changed_file_is_offered_for_reloading_with_the_settings_kept(start, write):
    user = start(write(CLEAN), threshold=0.3, cost="fn=5")
    write(CLEAN + "1,0.35\n")
    user.qtbot.waitUntil(lambda: "changed on disk" in user.window.banner.text())
    user.click("Reload")
    assert (user.threshold(), user.matrix()) == (0.3, [[3, 0], [1, 2]]) and "Cost" in user.metrics()


def test_the_threshold_that_reproduces_the_files_predictions_is_offered(start, write):
    user = start(write("y_true,y_pred,y_prob\n1,1,0.9\n1,1,0.34\n0,0,0.27\n0,1,0.4\n"))
    user.turn_to_warning("differ")
    user.click("Use 0.3")
    assert user.matrix() == [[2, 0], [1, 1]] and "differ" not in user.says() and "›" not in user.says()


def test_a_class_that_is_only_predicted_has_its_own_row_and_column(start, write):
    user = start()
    user.open(write("truth,predicted\ncat,cat\ncat,cat\ndog,dog\ndog,bird\n"))
    assert user.matrix() == [[0, 0, 0], [0, 2, 0], [1, 0, 1]] and user.metrics()["Accuracy"] == "0.750"


@pytest.mark.parametrize(
    "names",
    [
        "rude,spam,p_rude,p_spam",
        "is_rude,has_link,rude_score,link_score",
        "toxic,severe_toxic,prob_toxic,prob_severe_toxic",
        "severe_toxic,toxic,prob_severe_toxic,prob_toxic",
        "gold.task_1,gold.task_2,task_1,task_2",
        "y1,y2,pred1,pred2",
        "猫,犬,猫確率,犬確率",
    ],
)
def test_another_truth_brings_its_own_score(start, write, names):
    first, second, first_score, second_score = names.split(",")
    rows = "\n1,0,0.9,0.2\n1,1,0.8,0.7\n0,1,0.1,0.6\n0,0,0.3,0.1\n0,1,0.2,0.9\n"
    user = start(write(names + rows), truth=first, score=first_score)
    user.choose(user.window.source_bar.truth, second)
    assert user.window.source_bar.score.currentText() == second_score and user.matrix() == [[3, 0], [0, 2]]


def test_another_truth_brings_its_own_class_scores(start, write):
    rows = "cat,oak,0.9,0.1,0.2,0.8\ndog,oak,0.2,0.8,0.1,0.9\ncat,elm,0.7,0.3,0.6,0.4\n" * 2
    user = start(write("pet,tree,p_cat,p_dog,p_elm,p_oak\n" + rows), truth="pet")
    user.choose(user.window.source_bar.truth, "tree")
    assert user.matrix() == [[2, 0], [0, 4]]


def test_a_score_that_is_named_after_no_truth_stays(start, write):
    user = start(write("ill,smoker,age,marker\n1,0,30,0.9\n0,1,50,0.2\n1,1,40,0.7\n"), truth="ill", score="marker")
    user.choose(user.window.source_bar.truth, "smoker")
    assert user.window.source_bar.score.currentText() == "marker" and user.matrix() == [[1, 1], [1, 0]]


def test_the_truth_menu_leaves_out_ids_and_free_text(start, write):
    rows = "".join(f"{n},{n // 2},note {n},{'ab'[n // 3 % 2]},{n % 2},0.{n % 2 * 4 + n % 5}\n" for n in range(30))
    menu = start(write("id,patient_id,text,site,label,score\n" + rows)).window.source_bar.truth
    assert [menu.itemText(place) for place in range(menu.count())] == ["site", "label"]


def test_the_dialog_says_why_each_column_was_chosen(start, write):
    user = start(write("label,age,prob\n1,30.5,0.9\n1,41.5,0.4\n0,52.5,0.6\n0,63.5,0.2\n"))
    user.window.opener.reconsider()
    user.settle()
    dialog = user.find("import_dialog")
    assert "“label” as the truth: its name says “label”" in dialog.reasons.text()
    assert "Against" not in dialog.reasons.text()
    user.choose(dialog.roles["age"], "Score")
    user.choose(dialog.roles["prob"], "(not used)")
    assert "“age” as the score: nothing speaks for it. Against: its name does not say “score”" in dialog.reasons.text()
    dialog.reject()


UNLABELLED = "label,score\n" + "1,0.9\n1,0.4\n0,0.6\n0,0.2\n0,0.1\n-1,0.8\n" * 2


def test_the_dialog_leaves_a_class_out_and_brings_it_back(start, write):
    user = start()
    user.open(write(UNLABELLED))
    dialog = user.find("import_dialog")
    user.choose(dialog.choices["ignore"], "0")
    assert "1: 4, -1: 2" in dialog.outcome.text()
    user.choose(dialog.choices["ignore"], "Bring back “0”")
    user.choose(dialog.choices["ignore"], "-1")
    answer(user, dialog)
    assert user.matrix() == [[2, 2], [2, 4]]


def test_the_warning_of_a_third_label_leaves_it_out_and_that_can_be_undone(start, write):
    user = start()
    user.open(write(UNLABELLED))
    dialog = user.find("import_dialog")
    user.choose(dialog.choices["positive"], "1")
    answer(user, dialog)
    assert user.matrix() == [[2, 2], [4, 4]]
    user.click("Leave out “-1”")
    assert user.matrix() == [[2, 2], [2, 4]]
    user.act("undo")
    assert user.matrix() == [[2, 2], [4, 4]]


def test_the_dialog_takes_the_classes_of_a_list_of_scores(start, write):
    user = start()
    user.open(write('label,probs\nfox,"[0.8,0.1,0.1]"\ncat,"[0.1,0.8,0.1]"\ndog,"[0.1,0.6,0.3]"\n'))
    dialog = user.find("import_dialog")
    user.enter(dialog.classes.names, "fox, cat, dog")
    answer(user, dialog)
    assert user.matrix() == [[1, 0, 0], [1, 0, 0], [0, 0, 1]]


def test_a_chosen_encoding_is_remembered_for_the_same_columns_unless_the_file_is_unicode(start, tmp_path):
    text = "płeć,label,score\nk,żółw,0.9\nm,łoś,0.2\nk,łoś,0.6\n"
    for name, encoding in (("a.csv", "cp1250"), ("b.csv", "cp1250"), ("c.csv", "utf-8")):
        (tmp_path / name).write_bytes(text.encode(encoding))
    user = start(tmp_path / "a.csv")
    assert "encoding_guessed" in [each.code for each in warnings_for(user.window.desk.evaluation)]
    user.window.opener.reconsider()
    user.settle()
    dialog = user.find("import_dialog")
    user.choose(dialog.choices["encoding"], "cp1250")
    assert "żółw" in dialog.outcome.text()
    answer(user, dialog)
    for name in ("b.csv", "c.csv"):
        user.open(tmp_path / name)
        evaluation = user.window.desk.evaluation
        assert set(evaluation.classes) == {"żółw", "łoś"}
        assert "encoding_guessed" not in [each.code for each in warnings_for(evaluation)]


def test_a_guessed_encoding_is_pointed_out_until_it_is_confirmed(start, tmp_path):
    (tmp_path / "a.csv").write_bytes(("正解,スコア\n" + "陽性,0.9\n陰性,0.2\n" * 12).encode("cp932"))
    user = start(tmp_path / "a.csv")
    assert "cp932" in user.says()
    user.click("That is right")
    assert "cp932" not in user.says() and user.matrix() == [[12, 0], [0, 12]]
