// Alternatives for regular expressions, matched without regard to case.

export const TASK_WORD = [
  "sub-?tasks?|tasks?|iteration",
  "tâches?|tareas?|tarefas?|aufgaben?|attività|compito|taak|zadanie|úkol|úloha|feladat|sarcina|görev",
  "uppgift|opgave|oppgave|tehtävä|задач[аи]|задание|завдання|εργασία",
  "任务|任務|タスク|작업|태스크|과제|nhiệm vụ|tugas|งานที่|المهمة|مهمة|משימה|कार्य",
].join("|");

export const WAVE_WORD = "waves?|welle|vague|onda|ola|волна|波次|ウェーブ|웨이브";

export const PHASE_WORD = [
  "phases?|stages?|chunks?|parts?|milestones?|sprints?|weeks?|sections?|groups?|batch",
  "fase|étape|etapa|этап|фаза|阶段|階段|フェーズ|단계",
].join("|");

/** Such as `3`, `1.2`, `2b`, `T004` or `US-001`. */
export const TASK_ID = String.raw`(?:[A-Za-z]{1,8}-?)?\d+(?:\.\d+)*[A-Za-z]?`;

export const DONE_WORD = "done|completed?|finished|完了|已?完成";
