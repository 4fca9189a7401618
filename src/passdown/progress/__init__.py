"""How far the work has got: requests, the goal, open tasks and the question that waits."""
