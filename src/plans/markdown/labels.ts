import { WAVE_WORD } from "../text/vocabulary.ts";

const LABELS = {
  needs: [
    "blocked[ _-]?by|depends?(?:[ _-]?(?:on|upon))?|dependenc(?:y|ies)|deps|prerequisites?|requires|needs",
    "依赖(?:任务|关系|于)?|依賴|前置(?:任务|条件|依赖)|依存(?:関係|タスク)?|前提タスク|의존성?|선행 작업",
    "depende de|depend[eê]ncias|dépend de|dépendances|abhängig von|abhängigkeiten|hängt ab von|зависит от|зависимости",
  ],
  blocks: ["blocks|blocking|unblocks|阻塞|ブロック"],
  wave: [WAVE_WORD],
  files: [
    "(?:(?:target|affected|relevant|key|new|output|changed|modified) )?(?:files?|paths)(?: (?:to \\w+(?:(?:/| or | and )\\w+)?|touched|changed|affected|involved|modified|created))?",
    "(?:输出|涉及|修改|相关)?文件|檔案|(?:対象|変更)?ファイル|파일|archivos?|arquivos?|fichiers?|dateien|datei|файлы?",
  ],
  change: ["create|modify|edit|update|delete|remove|rename|move|新建|创建|修改|删除|作成|変更|削除"],
  acceptance: [
    "accept(?:ance)?(?: (?:criteria|criterion|tests?|checks?|commands?))?|(?:verify|verification|validate|validation|checks?|test)(?: (?:commands?|with|steps?))",
    "verify|verification|validate|validation|checks?|done when|definition of done|success criteria",
    "验收(?:标准|条件)?|驗收(?:標準)?|验证(?:命令|方式|方法)?|検証(?:コマンド|方法)?|受け?入れ?(?:基準|条件)|完了条件|검증|완료 조건",
    "aceptación|criterios de aceptación|verificación|verificação|critérios de aceitação|acceptation|critères d.acceptation|vérification",
    "abnahme(?:kriterien)?|akzeptanz(?:kriterien)?|prüfung|проверка|критерии при[её]мки",
  ],
  run: [
    "run|commands?|execute|tests?|testing|运行|执行|実行|실행|ejecutar|executar|exécuter|ausführen|запустить",
  ],
  expected: [
    "expect(?:ed|s)?(?: (?:output|result|outcome))?|预期(?:结果|输出)?|期望|期待(?:値|結果|される結果)?|예상(?: 결과)?",
    "esperado|attendu|erwartet|ожидается",
  ],
  agent: ["agent"],
  model: ["model"],
  runsOn: ["runs[ _-]?on|worker label"],
  manual: ["manual"],
  optional: ["optional"],
  kind: ["type|owner|assignee"],
  status: ["status|状态|ステータス"],
} satisfies Record<string, string[]>;

export type FieldKind = keyof typeof LABELS;

const KINDS = Object.keys(LABELS) as FieldKind[];
const ANY_LABEL = new RegExp(`^(?:${KINDS.map((kind) => `(${LABELS[kind].join("|")})`).join("|")})$`, "iu");

/** What a field's label means, however it is spelled or decorated. */
export function kindOfLabel(label: string): FieldKind | undefined {
  const words = label.replace(/[(（].*/, "").replace(/^[^\p{L}]+|[\s*_]+$/gu, "");
  const match = ANY_LABEL.exec(words.replace(/\s+/g, " "));
  return match === null ? undefined : KINDS.find((_kind, index) => match[index + 1] !== undefined);
}
