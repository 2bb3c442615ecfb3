SEEN = []


class Customer:
    def __init__(self):
        self.inbox = []

    def greet(self, text):
        return text.upper()
