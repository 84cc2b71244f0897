"""The keys by which users name metrics."""

from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS
from evaldesk.core.metrics.many_labels import MANY_LABEL_METRICS
from evaldesk.core.metrics.policy import POLICY_METRICS
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS

METRIC_KEYS = tuple(dict.fromkeys((*TWO_CLASS_METRICS, *MANY_CLASS_METRICS, *MANY_LABEL_METRICS, *POLICY_METRICS)))
SYNONYMS = {"sensitivity": "recall", "ppv": "precision"}
