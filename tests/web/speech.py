"""A `speechSynthesis` that records what it is asked to say, and with which voice."""

import json

from tests.harness.matches import eventually

LOCAL = {"name": "Local", "voiceURI": "local", "lang": "en-GB", "localService": True}
REMOTE = {"name": "Remote", "voiceURI": "remote", "lang": "en-US", "localService": False}
FRENCH = {"name": "French", "voiceURI": "french", "lang": "fr-FR", "localService": True}

# Like an iPad, it silently drops whatever comes before its first utterance inside a tap.
RECORDER = """(voices) => {
    let isUnlocked = false;
    let current = null;
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    window.finishSpeaking = () => {
        const ended = current;
        current = null;
        ended?.onend();
    };
    window.loadVoices = (loaded) => {
        voices = loaded;
        speechSynthesis.onvoiceschanged();
    };
    const value = {
        getVoices: () => voices.map((voice) => ({ ...voice, default: !voice.localService })),
        get speaking() { return current !== null; },
        cancel: () => (current = null),
        speak(utterance) {
            isUnlocked ||= window.event?.type === "click";
            if (!isUnlocked) return;
            spoken.push({ text: utterance.text, voice: utterance.voice?.name });
            current = utterance;
            utterance.onstart();
            if (!window.speaksSlowly) finishSpeaking();
        },
    };
    Object.defineProperty(window, "speechSynthesis", { value });
}"""


class Speech:
    """What one visitor's device says. Make it before she opens a page."""

    def __init__(self, visitor, voices=(REMOTE, FRENCH, LOCAL)):
        self._visitor = visitor
        visitor.context.add_init_script(f"({RECORDER})({json.dumps(voices)})")

    @property
    def said(self):
        spoken = self._visitor.page.evaluate("spoken")
        assert {one["voice"] for one in spoken} <= {"Local"}
        return [one["text"] for one in spoken if one["text"].strip()]

    def says(self, words):
        """Waits until a sentence has these words, and gives it."""
        return eventually(lambda: next((one for one in self.said if words in one), None), 60)

    def ask_for(self, control):
        """Taps the ear and then the control, and gives what was said of it."""
        self._visitor.press("Hear a button")
        control.evaluate("(control) => control.scrollIntoView({ block: 'center' })")
        before = len(self.said)
        control.click(force=True)
        return self.said[before]
