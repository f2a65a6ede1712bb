"""The statement that saves a worker's fitted skill."""

SAVE_SKILL = "UPDATE annotation_worker SET skill = %s WHERE id = %s"
