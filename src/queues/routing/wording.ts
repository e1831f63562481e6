import { anyOf } from "./patterns.ts";

// The built-in words around an invocation, as patterns over folded text.

/** Loops and queues that belong to a program, or to an idiom. */
export const OTHER_LOOPS = anyOf(
  "(?:for|while|foreach|do-while|event|game|render|main|inner|outer|nested|infinite|endless|busy)-? loops?",
  "(?:feedback|retry|polling|control|message|redirect|tight|hot|training)-? loops?",
  "loop (?:variable|counter|index|body|condition|invariant|unrolling)s?",
  "loop (?:in|at|on|inside) (?:line|[\\w/-]{1,80}\\.[a-z]{1,4})",
  "(?:keep|keeps|kept|stay|human)[a-z -]{1,20}in[ -]the[ -]loop",
  "(?:priority|message|event|microtask|dead-letter|circular|print) queues?",
  "(?:消息|优先|优先级|循环|阻塞)队列",
  "enqueue(?=[^:.\\n]{0,80}\\b(?:then|and)\\x20(?:pop|dequeue)\\b)",
  "(?:[节结顶]点|元素|邻居)(?:依次|全部|都)?入队|入队(?=[^:.\\n]{0,40}出队)",
);

/** What may come before an order without changing it. */
export const LEAD_IN = anyOf(
  "please|pls|kindly|ok|okay|yes|hi|hey|now|so|then|and|but|also|just|instead|go ahead and|let's|let us",
  "i (?:want|need|would like) (?:you )?to|i'd like (?:you )?to|@[\\w.-]{1,40}",
  "请你?|我[想要]|麻烦你?|帮我|帮忙|给我|现在|直接|那就|那么?|好的?|然后|但是?|不过|并且?|先|就|再",
);

/** An order in the form of a question. It counts only with "please" or a colon. */
export const POLITE_ASK = anyOf("(?:can|could|would|will) you");

export const TASK_VERB = anyOf(
  "fix|add|build|write|implement|create|make|update|upgrade|refactor|remove|delete|rename|migrate|port|bump",
  "investigate|find|check|review|test|document|debug|diagnose|develop|finish|improve|clean|convert|translate",
  "修|查|排查|调查|检查|分析|研究|看看|看一下|弄清|搞清|找|写|做|加|添加|增加|实现|开发|完成|重构|优化|更新|升级|删|改|整理|把|帮我",
);

/** What a bare "enqueue" must name, as a program enqueues things too. */
export const PIECE_OF_WORK = anyOf(
  "(?:bug-?|hot)?fix(?:es)?|(?:bug|task|job|ticket|issue|feature|chore|test|doc|typo|review|audit|update)s?",
  "refactor(?:ing)?|rewrite|migration|upgrade|clean-?up|investigation|documentation|implementation",
);

/** These put an invocation off to another time. */
export const LATER = anyOf(
  "(?:等一?[会下等]|[待过]一?会|一会)儿?|稍后|回头|晚一?[点些]|以后|改天|明天|下次|下周|到时候?|有空",
  "later|tomorrow|next (?:time|week)|in a (?:bit|while|minute)",
);

export const NEGATION = anyOf(
  "not|never|no|without|avoid|stop|dont|[a-z]{2,6}n't",
  "不[要用必需想能该准许应可再会是]|[不别勿没未]$|别再|别把|别用|不把|无需|无须|禁止|避免|停止|取消|没有|没必要|甭",
);

/** Before an invocation in its clause, these show that it is asked about, supposed, recounted, judged or put off. */
export const TALK_BEFORE = anyOf(
  "为什么|为啥|为何|怎么|怎样|如何|什么|是否|能否|可否|是不是|该不该|谁|哪|何时",
  "如果|假如|要是|万一|昨天|上次|之前|刚才|已经|曾经|正在|通常|一般|平时|经常|喜欢|习惯|讨厌|解释|介绍|说|关于|所谓",
  "觉得|认为|感觉|以为|怀疑|担心|好像|似乎|也许|或许|可能|看来|考虑|犹豫|等.{1,24}再 $",
  LATER,
);

/** Straight after an invocation, these make it the subject of a remark. */
export const TALK_AFTER = anyOf(
  "是|的|了|过(?!滤)|吗|么|呢|嘛|会(?![话议员])|能|可以|可不可以|行不行|好不好|要不要|要多|需要多|有什么|有啥|有没有|还是|到底",
  "为什么|为啥|怎么|怎样|如何|什么|啥|多久|和|跟|与|或|太|很|挺|真|比|时(?![间区])|之[前后]|以[前后]|后(?![端台])|这个?(?:词|说法|功能|命令)",
  "(?:失败|成功|报错|出错|卡住|完成|结束)(?:了|$)|(?:状态|进度|情况|结果)(?:$|如何|怎|呢|是)|不了|不行|不好|没",
  "不(?!要|再|得|许|准|立[即刻]|马上)|有[点些]|好像|似乎|可能|应该|其实|确实|未必|也[不没行许可]|更(?:好|快|慢|合适)",
  "has|needs|throws|returns|takes|should|would|could|can|can't|will|won't|might|looks|feels|sounds",
  "is|isn't|was|means?|does|doesn't|did|didn't|fails|failed|seems|keeps|or|vs|to (?:iterate|traverse|loop)",
);

/** Behind an invocation and a comma, these ask about it or take it back. Any other question is the task. */
export const SECOND_THOUGHT = anyOf(
  "是什么|是啥|什么意思|好不好|行不行|[好行]吗|可以吗|还是|算了|不用了",
  "not|or|right|never mind|what does (?:that|it) mean|is that",
);

/** As a clause of its own, each of these takes back what was asked. */
export const RETRACTION = anyOf(
  "never mind|nvm|(?:scratch|forget|cancel|ignore) (?:that|it)|i changed my mind",
  "(?:actually|wait|no|on second thoughts?),? (?:no|don't|dont|do not|wait|let's not)(?: do (?:it|that))?",
  "算了(?:不用了)?|不用了|不要了|别了|当我没说",
);

/** These do so only when nothing else follows the invocation. */
export const REFUSAL = anyOf(
  "no|nope|don't|dont|do not|not (?:now|yet|today)|wait|hold on|不要?|别急?|不急|取消",
  `${LATER}(?:再说)?`,
);

/** A clause that makes the next one a supposition. */
export const CONDITION = anyOf("if|when|whenever|unless|suppose|如果|假如|要是|万一");

/** The end of a clause that makes the next one a citation. */
export const REPORTING = anyOf(
  "said|says|say|wrote|writes|typed|reads|example|e\\.g|(?<!来)说|写着|写道|例如|比如",
);

export const RUN_NOW = anyOf(
  "(?:立刻|立即|马上)(?:执行|开始|运行)",
  "(?:run|start|execute) (?:it )?(?:now|immediately|right away)",
);

export const QUEUE_ONLY = anyOf(
  "[只仅](?:入队|排队|加入队列)",
  "(?:en)?queue(?: it| this)? -?only",
  "(?:only|just) (?:en)?queue(?: it| this)?",
);

export const NOT_YET = anyOf(
  "(?:暂时?|先)(?:不要?|别)(?:执行|运行|跑|开始)|(?:不要?|别)(?:立即|立刻|马上)(?:执行|运行|跑|开始)|稍后再?执行",
  "(?:don't|dont|do not) (?:run|start|execute)(?: it| this| that)?(?: just)? (?:yet|now|immediately|right away)",
  "without (?:running|starting|executing)(?: it)? yet|(?:run it|for) later",
);

/** Introduces an amendment's text. */
export const ADDITION = anyOf(
  "(?:补充|追加|新增)(?:一[个条下点])?(?:要求|需求|说明)|补充(?= [:,])",
  "(?:with )?(?:an? |one |this )?(?:additional|extra|new|more|added) requirements?|(?:with this )?amendment",
);

export const LOOP_MENTION = anyOf(
  "loops?|queues?|queued|enqueued?|(?:ironman-)?task-? runner|队列|入队|排队",
);

export const STATUS_WORD = anyOf(
  "status|progress|health|healthy|audit|summary|summari[sz]e|evidence|results?|fail(?:s|ed|ing|ures?)?|stuck|blocked",
  "done|finished|stop(?:ped)?|working on|(?:show|list|peek at) (?:me )?the queues?|running|doing|going|pending|waiting|what's (?:in|on|left)|what is (?:in|on|left)|how many|how far",
  "状态|进度|进展|健康|审计|总结|汇总|摘要|证据|结果|情况|失败|报错|出错|卡住|怎么样|咋样|(?:查看|看一?下|看看)(?= (?:loop|队列))|[跑做]完|完成了|到哪|还有(?:多少|几|哪些)",
);

/** A request that asks for nothing but a report. */
export const ONLY_STATUS = anyOf(
  "(?:(?:tell|show|give) me |show |report )?(?:the |its )?(?:status|progress|health|summary)",
  "(?:what|how)(?:['’]?s| is) (?:the |its )?(?:current )?(?:status|progress)(?: (?:of|on) (?:it|that|the task))?(?: now| so far)?",
  "how(?:['’]?s| is| are) (?:it|things|we) (?:going|doing)|how far(?: along)? (?:is it|are we|are you)",
  "(?:is it|are we|are you) (?:done|finished|stuck|still running)(?: yet)?|any (?:progress|news|updates?)|where are we",
  "(?:并|然后|顺便)?(?:告诉我|汇报|查看|看看?)?(?:一下)?(?:现在|目前|当前)?(?:的|什么|啥)?(?:状态|进度|进展|情况)(?:怎么?样|咋样|如何|是什么|到哪儿?)?[了啦]?呢?",
  "(?:现在|目前)?(?:(?:怎么样|咋样|[做跑]?到哪(?:儿|里|一步)?)了|(?:[做跑]完|完成|好)了[吗没]|还要多久)",
);
