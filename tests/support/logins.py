"""SSH servers that note what they are told."""

import asyncssh

from ntm.demo.ssh_server import PasswordLogin
from ntm.demo.switch import PASSWORD


def counting_server(attempts):
    class Counting(PasswordLogin):
        def validate_password(self, username, password):
            attempts.append(password)
            return super().validate_password(username, password)

    return Counting


def challenging_server(questions, answers):
    """Asks each question by keyboard-interactive, and lets in whoever gives the answers that go with them."""

    class Challenging(asyncssh.SSHServer):
        def kbdint_auth_supported(self):
            return True

        def get_kbdint_challenge(self, *_):
            self.given = []
            return "", "", "", [(next(iter(questions)), False)]

        def validate_kbdint_response(self, _, responses):
            self.given += responses
            answers.extend(responses)
            if len(self.given) < len(questions):
                return "", "", "", [(list(questions)[len(self.given)], False)]
            return self.given == list(questions.values())

    return Challenging


def letting_in(users):
    """Takes the usual password from these users, and serves as a jump host too."""

    class Gateway(PasswordLogin):
        def validate_password(self, username, password):
            return username in users and password == PASSWORD

        def connection_requested(self, *_):
            return True

    return Gateway
