import type { RoutingPhrases } from "../../config/routing-schema.ts";
import { foldText, hideCitations } from "./fold-text.ts";
import { anyOf, contains, literals } from "./patterns.ts";

/** A task has one local acceptance target. A project is a whole product, or several milestones. */
export type Scope = "task" | "project";

const MAKE = anyOf("(?<!the )build|develop|create|make|finish|complete|deliver|ship|implement|write|rewrite");
const WHOLE = anyOf("complete|entire|whole|full|full-featured|full-stack|production-ready|end-to-end");
const PRODUCT = anyOf("product|system|app|application|platform|project|service|website|site|game|tool|mvp");
/** Up to three words that describe the product. A preposition would make it the task's setting instead. */
const DESCRIBED = "(?:(?!(?:for|of|in|to|on|across|with)\\x20)[\\w-]{1,24},?\\x20){0,3}";
/** "The whole app faster" and "a full system test" are not products. */
const ENDS = "(?= (?:$|[,.:;!\\n]|(?:for|with|that|which|from|in|to|and|including|using|where)\\x20))";

const MAKE_ZH = anyOf("开发|构建|搭建|打造|实现|完成|做完|做出|交付|重写|做|写");
const PRODUCT_ZH = anyOf("产品|系统|应用|平台|项目|网站|服务|游戏|工具|小程序|商城|app");
const GAP_ZH = "[^,.;:!?\\n]{0,16}";

const PROJECT_WORDING = [
  `${MAKE} (?:me |us |out )?(?:an?|the|this|our|my) ${WHOLE},? ${DESCRIBED}${PRODUCT}${ENDS}`,
  `${MAKE} (?:me |us )?(?:an?|the) ${DESCRIBED}${PRODUCT} (?:from scratch|end[ -]to[ -]end)`,
  `(?:build|develop) (?:me |us )?an? ${DESCRIBED}(?:product|system|app|application|platform|website|mvp)${ENDS}`,
  `(?:finish|complete|deliver) (?:the|this|our|my) (?:project|product)${ENDS}`,
  "multi-? milestone|(?:all|several|multiple) (?:the )?milestones",
  `${MAKE_ZH}(?:一[个套款])?(?:完整|整个|整套|全套)${GAP_ZH}${PRODUCT_ZH}(?![的里中])`,
  `(?:开发|搭建|打造|构建)一[个套款]${GAP_ZH}(?:产品|系统|应用|平台|网站|商城|app)(?![的里中])`,
  `从[零头0](?:开始)?${MAKE_ZH}${GAP_ZH}${PRODUCT_ZH}`,
  `(?:整个|这个)${PRODUCT_ZH}(?:全部)?(?:做完|完成|开发完)|多个里程碑|所有里程碑`,
];

export function classifyScope(request: string, phrases: RoutingPhrases = {}): Scope {
  const wording = contains(anyOf(...PROJECT_WORDING, ...literals(phrases.project)));
  return wording.test(hideCitations(foldText(request))) ? "project" : "task";
}
