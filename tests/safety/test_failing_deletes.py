"""A delete that does not delete stops further creates. It must not also hide its own finding."""
import pytest

from tags_service import Tags


class KeepsEdited(Tags):
    """Accepts the delete of an edited tag, and keeps it."""

    def __init__(self):
        super().__init__()
        self.edited = set()

    def patch(self, key, sent):
        self.edited.add(key)
        return super().patch(key, sent)

    def delete(self, key):
        return (204, None) if key in self.edited else super().delete(key)


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_delete_that_keeps_the_row_is_a_finding_though_few_creates_are_allowed(stack_of, seed):
    stack = stack_of(KeepsEdited)
    result = stack.run("campaign", "--seed", seed, "--workers", 1, "--races", 0, "--examples", 10,
                       "--steps", 10)
    assert result.status == 1
    assert "deleted-stays-gone" in {each.get("law") for each in result.findings}
    assert len(result.report["leaks"]) == len(stack.tags.left) <= 5
    assert "seen only once" not in result.stdout
    assert "was not shrunk to the end: DELETE /tags/{id} could not remove 2" in result.stdout
