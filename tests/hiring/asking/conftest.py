import pytest

from shortlist.engine.conversation.turns import Awaits
from shortlist.engine.model.providers import model_for
from shortlist.hiring.asking import conversations, proposals, questions
from shortlist.hiring.asking.assistant import ASSISTANT
from shortlist.hiring.asking.transcript import transcript
from tests.hiring.asking.script import Script, say
from tests.support.model import KEY
from tests.support.temporal import run


@pytest.fixture
def script(model):
    made = Script(model)
    yield made
    assert made.refused == []


@pytest.fixture
def desk(make_desk, model):
    return make_desk(anthropic_api_key=KEY, anthropic_base_url=model.url)


@pytest.fixture
def talk(desk, script):
    made = Talk(desk, script)
    yield made
    run(made.client.close())
    for id in [made.id, desk.reviewer.id, *desk._ids()]:
        assert id not in script.sent


class Talk:
    """One conversation at a desk, through the real SDK. `work` takes the workflow's steps."""

    def __init__(self, desk, script):
        self.desk, self.script = desk, script
        self.client = model_for(desk.database.settings)
        self.id = desk.do(conversations.begin, "developer", by=desk.reviewer).id

    def ask(self, question, *replies):
        """Returns the turn. After its replies the model has a last word, if asked for one."""
        self.put(question, *replies)
        self.work()
        return self.read().turns[-1]

    def put(self, question, *replies):
        self.script.replies[:] = [*replies, say("There you are.")]
        self.desk.do(questions.ask, self.id, question, by=self.desk.reviewer)

    def work(self):
        while (state := self.state()).awaits in (Awaits.MODEL, Awaits.TOOLS):
            self.desk.now = state.until or self.desk.now
            if state.awaits is Awaits.TOOLS:
                self.desk.do(ASSISTANT.keep_results, self.desk.ask(ASSISTANT.use_tools, self.id))
            elif call := self.desk.do(ASSISTANT.begin_call, self.id):
                self.desk.do(ASSISTANT.finish_call, call, self.reply(call))

    def reply(self, call):
        return run(self.client.call(call.prompt))

    def state(self):
        return self.desk.ask(ASSISTANT.state, self.id)

    def read(self):
        return self.desk.ask(transcript, self.id, self.desk.reviewer)

    def confirm(self, turn=None, by=None):
        turn = turn or self.read().proposal.turn
        return self.desk.do(proposals.confirm, self.id, turn, by=by or self.desk.reviewer)

    @property
    def last(self):
        return self.script.requests[-1]
