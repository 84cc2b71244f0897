"""The words that tell roles and classes: English and Japanese, and the commonest of other languages."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Never a class. The other words for "missing" may be one: `NA` is also North America.
ERRORS = _set(r"nan <na> #n/a #na \n #div/0! #value! #ref! #num! #name? #null! -nan") | {""}
MISSING = ERRORS | _set("na n/a n.a. null none nil missing ? . - -- — – 欠損 欠測")

# Column names. A set holds words; a pattern is searched for in the whole name.
TRUTH = _set("truth true actual actuals gold gt groundtruth observed ytrue ytest")
TRUTH |= _set("aktual tatsachlich tatsachliche wahre verdadero verdadera verdadeiro verdadeira reel reelle vraie")
TRUTH |= _set("gercek asli sebenarnya reale effettivo werkelijk prawdziwa rzeczywista")
TRUTH_INSIDE = (
    "正解|答え|実際|真値|実測|正答|教師|真の|真实|真實|实际|實際|確定診断|目視|人手|실제|정답|истинн|фактическ"
)
TRUTH_ALONE = _set("obs reference ref real expected answer answers solution annotation")
SETTLED_BY = _set("human manual expert final consensus majority")  # as in `human_label`
LABEL = _set("label labels target targets y class classes outcome outcomes lbl classe clase klasse etiqueta")
PERHAPS_LABEL = _set("response diagnosis category status event disease result condition is has")
FILLER = _set("name id idx index value values col column binary bin test val valid eval str text code of the ground")
PREDICTED = _set("pred preds predict predicted prediction predictions ypred yhat hat guess estimate estimated")
PREDICTED |= _set("prediksi prediccion predicho predicha predit predite predito predita previsto prevista previsao")
PREDICTED |= _set("vorhersage vorhergesagt vorhergesagte tahmin tahmini tahminleri predizione predetto predetta")
PREDICTED |= _set("previsione voorspelling voorspeld predykcja predicao prediccio")
PREDICTED_INSIDE = "(?i)予測|推定|(?<!目視|人手)判定|予想|推論|预测|預測|判讀|判读|예측|предсказ|прогноз"
VERDICT = _set("correct incorrect correctly wrong error match matches ok method")  # about a prediction, and none
PREDICTED_WHOLE = (
    r"(index )?test( result)?|top \d( class| label| name| id| idx)?|(first|second|third) choice|choice \d"
    r"|(model|llm|ai|gpt|judge) (answer|response|label|verdict)|actual output|第 \d 候補|検査(結果)?"
)
PREDICTED_ALONE = _set("output outputs decision model argmax scored classification inferred")
PROBABILITY = re.compile(
    r"prob(?!lem|e|and|ation)|pred(?!ator|nis)|logit|log ?odds|posterior|確率|予測|概率|预测|機率|預測"
    r"|확률|wahrscheinlich|вероятност"
)
SCORE = re.compile(
    r"score|confidence|likelihood|propensity|^recon(struct|$)|再構成|"
    r"スコア|得点|点数|異常度|確信度|信頼度|リスク|尤度|分数|得分|分數|置信度|决策值|점수"
)
SCORE_WORDS = _set("p phat yhat hat conf risk margin rating decision softmax sigmoid output outputs certainty")
IDS = _set("id ids idx index row rownum no num number nr inst instance guid uuid key serial unnamed case seq filename")
ASIDE = _set("fold resample split set subset partition epoch seed step run batch sex gender site group 性別 性别 성별")
ASIDE |= _set("date timestamp correct match threshold cutoff")
MEASURES = _set("weight weights age year time loss error 年齢 重み 年龄 年齡 나이")
SETTINGS = _set("id threshold cutoff time ms loss error std rank var variance sd se lower upper entropy uncertainty")
COUNTS = _set("n count counts cnt freq frequency nrows 件数 度数 人数 個数 頻度 数量")
WEIGHT = re.compile(
    r"((sampl(e|ing)|survey|design|case|row|instance|example|obs|final|prob(ability)?|importance|class|ipw?|p|s) ?)?"
    r"(weights?|wts?|wgt|wght)|w|sw|ipt?w|ips|fnlwgt|finalwt|perwt|wtmec.*|wtint.*"
    r"|(サンプル|標本|抽出)? ?(の?重み|ウェイト|ウエイト)|权重|權重"
)
BODY = _set("height bmi 身長")  # beside which a plain `weight` is in kilograms
# What one may have several rows of.
SUBJECTS = _set("patient subject participant person customer client user account household family cluster speaker")
SUBJECTS |= _set("student donor animal 患者 被験者 顧客 ユーザー 利用者")
NO_SUBJECTS = _set("class label category pred predicted true model fold split seed run batch epoch type token sex")
REPEATS = _set("seed run repeat repetition rep trial iteration")  # of the same rows

# Class names.
POSITIVE = _set(
    "true t yes y positive pos + spam fraud fraudulent malignant abnormal anomaly present diseased disease sick "
    "detected 陽性 正例 はい あり 有 有り 真 該当 異常 悪性 ○ 〇 阳性 是 恶性 惡性 양성 positiv ja oui sí wahr vrai"
)
NEGATIVE = _set(
    "false f no n negative neg - ham legit legitimate benign normal absent healthy control none "
    "陰性 負例 いいえ なし 無 無し 偽 非該当 正常 良性 × 阴性 否 음성 negativ nein non falsch faux"
)
PARTNERS = [("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("positive", "negative")]
PARTNERS += [("pos", "neg"), ("spam", "ham"), ("陽性", "陰性"), ("はい", "いいえ"), ("あり", "なし")]
NEGATION = re.compile(r"^(?:not|non|no)[\s_-]*|^[非不]")

# Cells that are no data.
METRIC = (
    r"((test|val|validation|train|overall|total|final|mean|average|avg|macro|micro|weighted|balanced|roc|pr"
    r"|top.?\d)[ _-]?)*"
    r"(accuracy|acc|auc|auroc|auprc|precision|recall|f1|f.measure|mcc|kappa|sensitivity|specificity|[np]pv|[tf]pr|brier"
    r"|log.?loss|error.rate|正解率|適合率|再現率|感度|特異度|准确率|準確率|正确率|精确率|召回率|정확도)"
    r"([ _-]?(score|macro|micro|weighted|roc|分数|値|值))*"
)
SUMMARY = re.compile(
    r"(grand |sub ?|column |row )?(totals?|sum|all|overall|mean|average|avg|median|std|sd|min|max|count|summary"
    rf"|metrics?|(in)?correct|{METRIC}|合計|総計|小計|計|平均|件数|全体|合计|总计|總計)(\s*[:=(].*|\s+\d.*)?"
    r"|\(?\d+ (rows?|records?|件)\b.*|(source|notes?|n)\s*[:=].*"
)
SPLIT = (
    r"(\d )?(train(ing)?|test(ing)?|val(id(at(e|ion))?)?|dev|eval|hold ?out|oof)( set| data)?"
    r"|(学習|訓練|検証|評価|テスト)(用|データ)?|(训练|测试|验证)集?"
)
TOTAL = re.compile(r"(grand |row |column |col )?(totals?|sum|all|__all__)|合計|総計|計|全体|合计|总计|總計|합계")
