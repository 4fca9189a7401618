"""A reference: the least Textual app that shows a tree."""

from textual.app import App
from textual.widgets import Tree


class Bare(App):
    def compose(self):
        tree = Tree("projects")
        for number in range(40):
            tree.root.add(f"project {number}")
        tree.root.expand()
        yield tree


if __name__ == "__main__":
    Bare().run()
