"""The SQL that every set runs. The ORM takes ten times as long to build it as it takes to run.

A statement that needs a partial index repeats its condition; a test reads the query plans.
"""

CAMPAIGN_LINK = "SELECT link FROM annotation_campaign WHERE id = %s"

WAY_BACK = """
    SELECT s.completion_url, o.pass_phrase FROM annotation_paidlink l
    LEFT JOIN annotation_study s ON s.campaign_id = l.campaign_id AND l.participant <> ''
    LEFT JOIN annotation_order o ON o.id = l.order_id
    WHERE l.id = %s"""

OVERDUE_LEASE = "SELECT 1 FROM annotation_voteset WHERE campaign_id = %s AND expires <= %s LIMIT 1"

ANY_VOTE = "SELECT 1 FROM annotation_vote WHERE worker_id = %s LIMIT 1"

YEN_OWED = """
    SELECT spent + (
        SELECT coalesce(sum(price), 0) FROM annotation_voteset
        WHERE campaign_id = c.id AND expires IS NOT NULL
    )
    FROM annotation_campaign c WHERE id = %s"""

_UNSEEN = """
    q.campaign_id = %s AND q.id NOT IN (%s)
    AND NOT EXISTS (SELECT 1 FROM annotation_vote WHERE question_id = q.id AND worker_id = %s)"""

UNSEEN_WITH_ROOM = f"""
    SELECT q.id, q.document_id FROM annotation_question q
    WHERE {_UNSEEN} AND q.asked AND q.free > 0
    ORDER BY q.started DESC, q.rank, q.id LIMIT %s"""

UNSEEN_CHECKS = f"""
    SELECT q.id, q.document_id FROM annotation_question q
    WHERE {_UNSEEN} AND q.check_answer IS NOT NULL AND NOT q.check_retired AND NOT q.excluded
    AND (NOT q.asked OR q.counted = q.quota)
    AND (
        SELECT u.ready AND NOT d.excluded
        FROM annotation_document d JOIN annotation_upload u ON u.id = d.upload_id
        WHERE d.id = q.document_id
    )
    ORDER BY q.id LIMIT %s"""

HOLD_PLACES = "UPDATE annotation_question SET held = held + 1, started = true WHERE id IN (%s)"
FREE_PLACES = "UPDATE annotation_question SET held = held - 1 WHERE id IN (%s)"
MARK_STARTED = "UPDATE annotation_question SET started = true WHERE id = %s AND NOT started"

SET_IN_HAND = """
    SELECT s.code, s.held_ids, w.state, w.person_id
    FROM annotation_voteset s JOIN annotation_worker w ON w.id = s.worker_id WHERE s.id = %s"""

ADD_VOTE = """
    INSERT INTO annotation_vote (
        question_id, worker_id, vote_set_id, standing,
        ticks, unspecified_type, other_text, milliseconds, address
    ) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"""

FINISH_SET = """
    UPDATE annotation_voteset
    SET code = %s, submitted = %s, expires = NULL, held_ids = '[]' WHERE id = %s"""

OWE_SET = """
    UPDATE annotation_campaign
    SET spent = spent + (SELECT price FROM annotation_voteset WHERE id = %s), unassessed = true
    WHERE id = %s"""

PLACE_TAKERS = """
    SELECT id, question_id, standing, worker_id, ticks, unspecified_type FROM annotation_vote
    WHERE question_id IN (%s) AND standing IN ('counted', 'spare')"""

SKILLS = "SELECT id, skill FROM annotation_worker WHERE id IN (%s) AND skill IS NOT NULL"
SAVE_SKILL = "UPDATE annotation_worker SET skill = %s WHERE id = %s"

FACTS = """
    SELECT q.id, q.phrases, q.held, q.expert, r.ticks, r.is_check
    FROM annotation_question q LEFT JOIN annotation_review r ON r.question_id = q.id
    WHERE q.id IN (%s)"""

SAVE_DERIVED = """
    UPDATE annotation_question
    SET quota = %s, counted = %s, tally = %s, strengths = %s, support = %s, winner = %s,
        unspecified_type = %s, check_answer = %s, expert_kind = %s, mistaken_for = %s
    WHERE id = %s"""
