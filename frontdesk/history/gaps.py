"""What the routes and the documents lack: referrals, and unanswered questions by subject."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from common.text import analyse, content_words
from frontdesk.history.store import Entry
from router.corrections import query_key

MAX_SAMPLES = 3
MAX_QUESTIONS = 500  # the latest different ones
# Words of asking, which many questions share whatever their subject.
_VAGUE = content_words(
    analyse(
        "many much long often should could would allowed policy company 多少 可以 如何 公司"
    ).stems
)


@dataclass
class Referral:
    """How often one specialist passed a query to another, with the latest few."""

    source: str
    target: str
    count: int = 0
    queries: list[str] = field(default_factory=list)


@dataclass
class Question:
    query: str
    specialist: str
    count: int = 0


@dataclass(frozen=True)
class Subject:
    """One specialist's questions that share `word`. It is empty for those that share none."""

    specialist: str
    word: str
    questions: tuple[Question, ...]

    @property
    def count(self) -> int:
        return sum(question.count for question in self.questions)


class Gaps:
    """Is given the entries newest first, and keeps a bounded number of their queries."""

    def __init__(self) -> None:
        self._referrals: dict[tuple[str, str], Referral] = {}
        self._questions: dict[tuple[str, str], Question] = {}

    def add(self, entry: Entry) -> None:
        if entry.referred_by:
            pair = entry.referred_by, entry.specialist
            referral = self._referrals.setdefault(pair, Referral(*pair))
            referral.count += 1
            if len(referral.queries) < MAX_SAMPLES and entry.query not in referral.queries:
                referral.queries.append(entry.query)
        if entry.unanswered:
            key = entry.specialist, query_key(entry.query)
            if key in self._questions or len(self._questions) < MAX_QUESTIONS:
                self._questions.setdefault(key, Question(entry.query, entry.specialist)).count += 1

    def referrals(self) -> list[Referral]:
        return sorted(self._referrals.values(), key=lambda referral: -referral.count)

    def subjects(self) -> list[Subject]:
        """By specialist, the one with the most unanswered questions first."""
        by_specialist: dict[str, list[Question]] = defaultdict(list)
        for question in sorted(self._questions.values(), key=lambda question: -question.count):
            by_specialist[question.specialist].append(question)
        ordered = sorted(by_specialist.values(), key=lambda own: -sum(q.count for q in own))
        return [subject for own in ordered for subject in _by_shared_word(own)]


def _by_shared_word(questions: list[Question]) -> Iterator[Subject]:
    """Greedy: the content word that the most questions share takes them, and so on."""
    specialist, left = questions[0].specialist, []
    as_typed: dict[str, str] = {}
    for question in questions:
        text = analyse(question.query)
        as_typed.update(zip(text.stems, text.words, strict=True))
        left.append((question, content_words(text.stems) - _VAGUE))
    while shared := Counter(word for _, words in left for word in words):
        word = max(shared, key=lambda word: (shared[word], len(word), word))
        if shared[word] < 2:
            break
        sharing = tuple(question for question, words in left if word in words)
        yield Subject(specialist, as_typed.get(word, word), sharing)
        left = [(question, words) for question, words in left if word not in words]
    if left:
        yield Subject(specialist, "", tuple(question for question, _ in left))
