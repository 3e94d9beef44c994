/*
 * Every list of English words that suggests what a name or a message means. A list is either words
 * with spaces between them, for names.h, or a regular expression, which ends in _PATTERN.
 */
#ifndef HPT_UTIL_WORDS_H
#define HPT_UTIL_WORDS_H

/* Resources and their operations. */

#define HPT_WORDS_ENVELOPE "data result item value payload"
#define HPT_WORDS_NAME "name username slug key code login handle"
#define HPT_WORDS_ID "id uid uuid guid pk identifier"
#define HPT_WORDS_BESIDE_ITEM                                                              \
    "meta links status ok success time usage message code error errors warnings included " \
    "requestid"
#define HPT_WORDS_BESIDE_ITEMS "links errors warnings included facets"
#define HPT_WORDS_NEXT_PAGE                                                                   \
    "next nextcursor nextpagetoken nexttoken nextpage nexturl nextlink odatanextlink cursor " \
    "after continuationtoken endcursor lastid nextmarker pagetoken"
#define HPT_WORDS_CURSOR                                                                  \
    "cursor pagetoken nexttoken after startingafter marker continuationtoken pagecursor " \
    "pageafter nextcursor startafter continue"
#define HPT_WORDS_OFFSET "offset skip start startindex startat pageoffset"
#define HPT_WORDS_PAGE_NUMBER "page pagenumber pageno pagenum pageindex"
#define HPT_WORDS_PAGE_SIZE \
    "limit pagesize perpage size maxresults maxitems count top take pagelimit max first"
#define HPT_WORDS_TOTAL "total totalcount totalitems totalelements count"
#define HPT_WORDS_PAGE_COUNT "totalpages pagecount numpages"
#define HPT_WORDS_STATE_FILTER "state status"
#define HPT_WORDS_INCLUDING "include show with"
#define HPT_WORDS_REMOVED "deleted removed trashed"
#define HPT_WORDS_TASK "task tasks job jobs operation operations"
#define HPT_WORDS_TASK_ID "taskid jobid operationid"
#define HPT_WORDS_TASK_STATE "status state phase done"
#define HPT_WORDS_TASK_FAILED "failed failure error errored canceled cancelled aborted rejected"
#define HPT_WORDS_TASK_SUCCEEDED \
    "succeeded success successful completed complete done finished ready ok"
#define HPT_WORDS_COPYING "copy copies clone clones fork forks duplicate"
/* A POST that only reads. */
#define HPT_WORDS_ASKING "search query fetch count scroll validate preview"
/* How the path ends of one that is sent as a read is, to a target that others use too. */
#define HPT_QUERY_PATH_PATTERN                                                      \
    "[/:]_?(filter|list|query|find|count|paginate|scroll|lookup|(\\w+[-_])?search|" \
    "(batch)?get|(get|list|find|search)[-_][\\w-]+)(/|\\.json)?$"
/* How a name ends that only gives another form of the field before it. */
#define HPT_CONTAINER_PATTERN "s?_(map|list)$"
/* How the path ends of a POST that lists a collection, likeliest first. */
#define HPT_WORDS_LISTING "filter list query search find"
#define HPT_WORDS_CREATING "new create"
/* Verbs after which an instance may be at another address, or another one beside it. */
#define HPT_WORDS_REFILING "move"
#define HPT_WORDS_MOVING HPT_WORDS_REFILING " rename transfer migrate generate swap merge"
/* Verbs that take an action back, and flags that keep an instance from being deleted. */
#define HPT_WORDS_UNDOING                                                                       \
    "cancel void suspend deactivate disable stop unlock unpublish archive close revert reopen " \
    "release abort"
#define HPT_WORDS_LOCK "lock locked protect protected protection immutable"
#define HPT_WORDS_DESTINATION "target destination to"
#define HPT_WORDS_TITLE "name title"
/* What a field is called that holds another instance's id, though not after its resource. */
#define HPT_WORDS_RELATION                                                                     \
    "owner parent child children member assignee user author target source destination group " \
    "team recipient reviewer manager dependency"
/* In snake case, a whole number that is named as a key or a role is; and measures that are too. */
#define HPT_ROLE_PATTERN                                                                          \
    "^(before|after)$|(^|_)(id|pk|fk)_|_(by|of|to|from|for|with)$|(^|_)(into|[a-z]{2,}(er|or|ee|" \
    "ant|id))$"
#define HPT_WORDS_MEASURE                                                                    \
    "number integer counter order quarter meter liter diameter power tier buffer chapter "   \
    "semester "                                                                              \
    "multiplier timer lower upper layer answer factor color floor major minor error cursor " \
    "degree free constant paid unpaid valid invalid grid fluid liquid solid"
#define HPT_WORDS_NUMBERING "number no nr"
#define HPT_AGENT_PATTERN "ed_(by|to)$"
/* A flag that one instance takes from the others. */
#define HPT_WORDS_SOLE_FLAG "default isdefault primary isprimary makedefault setasdefault"
#define HPT_REFERENCE_PATTERN "\\b(ids?|identifiers?|refers to|reference to|foreign key)\\b"
#define HPT_UPSERT_PATTERN \
    "upsert|overwrit|\\b(updat|replac|merg)(es?|ed|ing)\\b|\\bif\\b.*\\bexists?\\b|\\bexisting\\b"
#define HPT_WORDS_FREE_TEXT "name title label description comment note text summary displayname"
/* Objects that hold an instance's own fields, and no other instance's. */
#define HPT_WORDS_WRAPPER "attributes properties fields metadata data"
#define HPT_WORDS_CREATION_TIME                                                                 \
    "created createdat createdon createdtime createddate createtime creationtime creationdate " \
    "creationtimestamp datecreated timecreated insertedat"
#define HPT_WORDS_ENDING "end ends to until due out expires expiry deadline finish before"
#define HPT_WORDS_AFTER "after"
#define HPT_WORDS_HAS_MORE "hasmore hasnext hasnextpage"
#define HPT_WORDS_TASK_RESULT "resourceid resultid targetid"
#define HPT_WORDS_ITEM_ID "id uid uuid"
#define HPT_WORDS_ITEM_KEY HPT_WORDS_ITEM_ID " slug name number key login"
#define HPT_SIGN_IN_PATTERN                                          \
    "(^|[/_.-])((sign|log)[_-]?(up|in|on|out|off)|sso|saml|oauth2?|" \
    "(forgot|reset|change)?password(reset)?|register|mfa|2fa|otp)"   \
    "($|[/_.-])(?![^{]*\\})"

/* The parameters of a list. */

/* Parts of a filter's name that are not its field's: those of any filter, and those of a range. */
#define HPT_WORDS_COMPARING                                                                    \
    "filter where by eq in ne not exclude is only exact iexact contains icontains like at on " \
    "date time id ids"
#define HPT_WORDS_UNIT "cents grams kg cm mm meters bytes ms millis seconds minutes hours days"
#define HPT_WORDS_INCLUSIVE "min max minimum maximum gte lte ge le gteq lteq"
#define HPT_WORDS_EXCLUSIVE "gt lt"
#define HPT_WORDS_RANGE                                                                    \
    HPT_WORDS_INCLUSIVE " " HPT_WORDS_EXCLUSIVE " from to since until before after above " \
                        "below over under"
#define HPT_WORDS_SEARCH "q query search text keyword keywords term"
#define HPT_WORDS_SORT "sort sortby sorting order orderby ordering"
#define HPT_WORDS_DIRECTION "order direction dir sortorder sortdir sortdirection orderdirection"
#define HPT_WORDS_ASCENDING "asc ascending"
#define HPT_WORDS_DESCENDING "desc descending reverse reversed"
#define HPT_DIRECTION_PATTERN "(^|_)(asc|desc)(ending)?(?=_|$)"
/* What a description of any sort may say, and a field may be called too. */
#define HPT_WORDS_OF_SORTS "name id key field value type order position default"
#define HPT_WORDS_PINNED "pin pinned sticky featured promoted"
#define HPT_WORDS_SELECTION "fields field select only columns properties attributes projection mask"
#define HPT_WORDS_TOTAL_HEADER "xtotalcount xtotal totalcount xtotalitems xpaginationtotalcount"
/* What a parameter's description says of it. */
#define HPT_FILTERING_PATTERN "\\b(filter|only|restrict)"
#define HPT_INCLUSIVE_PATTERN                                                                     \
    "\\binclusive|or equal|at (least|most)|\\b(on|at) or (after|before|above|below)|\\bor (more|" \
    "less|fewer|higher|lower|later|earlier)\\b|[<>]="
#define HPT_EXCLUSIVE_PATTERN "\\b(exclusive|strictly|not inclusive|non-inclusive)"
#define HPT_BEYOND_PATTERN "\\b(than|above|below|over|under|exceed)"
#define HPT_EXACT_PATTERN "(?<!not )\\bexact"
#define HPT_CASELESS_PATTERN \
    "case[ -]?insensitiv|ignor\\w+ (the )?(letter )?case|regardless of case"
#define HPT_WILDCARD_PATTERN "wildcard|pattern|like|regex|regular exp|glob|syntax|[%*]"
#define HPT_LITERAL_PATTERN "substring|contain|\\bpart(s|ial)?\\b|literal|\\b(includ|occur|appear)"
#define HPT_COMMAS_PATTERN "comma[ -]separated|separated (by|with) commas?"
#define HPT_LAGGING_PATTERN "eventual|\\b(lag|delay)|asynchronous"
/* Of a flag whose false means "no filter". */
#define HPT_SWITCH_PATTERN                                                                      \
    "^(?!.*false).*\\b(if|when|set to|pass) \\W?true|false.{0,40}\\b(no effect|no filter|not "  \
    "filter|same as|ignored|omit|everything|all|both)|^(?!.*\\b(false|this|that|given|whether|" \
    "by|value|state|status|flag|not|or)\\b).*\\b(only|limit to)\\b"
#define HPT_LOOSE_COUNT_PATTERN \
    "estimat|approx|cached|unfiltered|(before|regardless of|ignoring|without) (any |the )?filter"

/* Batches: their paths, their descriptions, and a refusal that admits to some successes. */

#define HPT_BATCH_PATTERN "batch|bulk|many|multi(ple)?|mass"
#define HPT_WORDS_DELETING "delete remove destroy"
#define HPT_WORDS_UPDATING "update patch edit modify"
#define HPT_OVERWRITING_PATTERN "upsert|overwrit|\\b(updat|replac|merg|sync)"
#define HPT_PARTIAL_PATTERN                                                                       \
    "^(?!.*(all.or.no|\\bno partial|(?<!not )(?<!non-)atomic)).*(partial|independent|individual|" \
    "best.effort|(not |non-?)atomic|(stops?|halts?) (at|on))"
#define HPT_DONE_PATTERN "^(updated|deleted|removed|succe\\w+)(_?ids)?$"
#define HPT_ADMITTING_PATTERN                                                                      \
    "\"(created|updated|deleted|succe\\w+|processed|ok)\\w*\": ?([1-9]|true|\\[[^\\]])|\"(status|" \
    "code)\\w*\": ?\"?(20\\d|ok|success|created|updated|deleted)"

/* Fields of a resource. */

/* Parts of the name of a number of seconds after which an instance is gone. */
#define HPT_WORDS_LIFETIME "expires expiry ttl lifetime"

/* Parts of the name of a parameter with which a response may lack fields. */
#define HPT_WORDS_PROJECTION "fields select only omit columns attributes projection mask"

/* Whole names of the fields whose values get the run's namespace, and of those that stay short. */
#define HPT_WORDS_NAMESPACED "name title username slug label"
#define HPT_WORDS_SHORT_NAME "name"
/* Parts of the name of a field that names its instance, and of one that is made from a name. */
#define HPT_WORDS_NAMING "name title label username"
#define HPT_WORDS_SLUG "slug handle permalink normalized normalised"
/* The formats of a text that is a number. */
#define HPT_WORDS_DECIMAL_FORMAT "decimal number numeric money bigdecimal double float int64"
/* Fields that the server keeps. */
#define HPT_WORDS_COUNT "count num total number"
#define HPT_WORDS_SUMMARY "count counts totals summary stats statistics usage"
#define HPT_WORDS_COUNTER "version views view hits reads downloads visits"
#define HPT_WORDS_TIMESTAMP "created updated modified accessed changed seen"
#define HPT_WORDS_REVISION "etag rev revision resourceversion lockversion mtime ctime"
#define HPT_GENERATED_FIELD_PATTERN "^(id|uu?id)$|^(created|updated|modified)"
/* Flags and states, which may hide an instance or mark it as deleted. */
#define HPT_WORDS_HIDING                                                                     \
    "has enable enabled disable disabled active archived hidden visible visibility private " \
    "public published draft deleted closed locked suspended listed unlisted expires expired"
#define HPT_WORDS_STATE "state status"
#define HPT_STATE_FIELD_PATTERN "stat(e|us)$"
#define HPT_DELETED_MARK_PATTERN "^(is_?)?(delet(ed|ing|ion)|removed|trashed|terminat)"
/* A name, and a description, of a field that may be write-only. A read that shows it overrules. */
#define HPT_WORDS_WRITE_ONLY "password secret passphrase passcode pin cvv cvc"
#define HPT_WRITE_ONLY_PATTERN \
    "\\b(write|input)[ -]only\\b|\\b(never|not)( be)? (returned|shown)\\b"

/* Flags, choices and verbs that may open an instance to other users; and flags that close it. */
#define HPT_WORDS_OPENING                                                                   \
    "public publish published share shared sharing visible everyone anyone anybody global " \
    "unlisted"
#define HPT_WORDS_CLOSING "private hidden secret confidential restricted"
#define HPT_WORDS_AUDIENCE "visibility audience access privacy sharing"
/* A number that moves with the clock. */
#define HPT_WORDS_CLOCK "at time timestamp now age ttl elapsed remaining uptime seconds expires"
#define HPT_IDEMPOTENCY_PATTERN "idempoten"
#define HPT_WORDS_REQUEST_KEY "requestid requestkey clienttoken clientrequestid clientrequesttoken"
/* What a document says of an idempotency key that is refused with another body. */
#define HPT_OTHER_BODY_PATTERN                                                          \
    "\\b(different|differs?|an ?other|any "                                             \
    "other|changed|mismatch\\w*)\\b[^.]*\\b(4\\d\\d|refus|reject|error|fail|conflict)|" \
    "\\b(4\\d\\d|refus|reject|error|fail|conflict)[^.]*\\b(different|differs?|another|mismatch)"
/* And of a replace that does not keep the fields which it leaves out. */
#define HPT_RESETTING_PATTERN                                                                     \
    "^(?!.*\\b(keep|kept|unchanged|retain|preserv|partial))(?s:.*)(\\b(omit|left out|leaves? "    \
    "out|missing|absent|not "                                                                     \
    "(sent|given|included|provided|supplied|specified))[^.]*\\b(default|reset|clear|null|remov)|" \
    "\\b(reset|clear)[^.]*\\b(omit|left out|missing|absent)|\\b(full|complete) "                  \
    "replace|\\breplaces? (the |all )?(whole|entire|every|all)\\b)"
/* Inputs of a verb such as "transfer" that moves an amount, and no instance. */
#define HPT_WORDS_AMOUNT "amount quantity qty sum points credits cents units"

/* Parts of names that mean the same, and those that mean nothing. */
#define HPT_WORDS_PHASE "status state phase stage"
#define HPT_WORDS_ORIGIN "source origin from src"
#define HPT_WORDS_FILLER "is has of the"

/* What instances derive from one another. */

/* All that the name of a plain count or sum has, besides the name of what it counts. */
#define HPT_WORDS_TALLY HPT_WORDS_COUNT " n nb no nr of size sum subtotal amount item cents"
/* Parts of the name of a field that tells sorts of instance apart, and of one that holds a time. */
#define HPT_WORDS_SORT_OF "type kind role currency"
#define HPT_WORDS_MOMENT "at on date time"
#define HPT_WORDS_RESTORING "restore undelete untrash recover"
/* What a document says of a count that never falls, and of a copy that does or does not follow. */
#define HPT_EVER_PATTERN                                                                 \
    "\\bever\\b|life.?time|all.time|cumulative|monoton|(never|not) "                     \
    "(decre|go|fall|lower|reduc)|deleted (\\w+ )?(still|too|included)|includ\\w+ (\\w+ " \
    "){0,3}(delet|remov)"
#define HPT_SNAPSHOT_PATTERN                                                        \
    "snapshot|frozen|histor|captured|original|at (the )?(\\w+ "                     \
    ")?(time|moment|creation|purchase|checkout)|as (of|it was)|when (the \\w+|it) " \
    "was|(never|not) (be )?(updat|chang|follow|refresh)"
#define HPT_CURRENT_PATTERN \
    "\\b(current|currently|live|latest)\\b|in (sync|step)|up.to.date|follows|mirrors"
/* Of a reference that may name nothing, and of a name that stays taken. */
#define HPT_LOOSE_PATTERN                                                                        \
    "dangl|no longer exist|not (be )?(validated|checked|enforced)|(may|might|need) not "         \
    "exist|(keep|retain)s? (\\w+ ){0,3}(id|reference)|histor|(even|kept) (if|after|when)|since " \
    "been"
#define HPT_RESERVED_PATTERN                                                          \
    "reserved|retired|(never|not) (be )?(re-?used|released|freed)|stays? taken|even " \
    "(if|after|when)|includ\\w+ (\\w+ )?deleted"
/* What a refused action may leave behind: a record of the attempt, or a state that it has found. */
#define HPT_WORDS_ATTEMPT                                                                         \
    "attempt attempts tries retries retry failed failure failures error errors last audit event " \
    "events history log"
#define HPT_FAILED_STATE_PATTERN "expire|fail|declin|reject|error|lock"
#define HPT_PASSING_STATE_PATTERN "(?<!pend)ing$|queued|scheduled|progress"

/* What a refusal says. */

#define HPT_DUPLICATE_PATTERN "exists|duplicate|unique|taken|already"

#define HPT_ASKS_PATTERN "required|missing"
#define HPT_DISOWNS_PATTERN \
    "unknown|unrecogni[sz]ed|unexpected|extra|not (a known|allowed|permitted)"
#define HPT_EXISTS_PATTERN "exist|taken|duplicate|already|unique"
/* What may stand between a field's name and the word for its fault, in each order. */
#define HPT_AFTER_NAME_PATTERN "(?: field)?(?: is)?(?: an?)?"
#define HPT_BEFORE_NAME_PATTERN \
    "(?: required| query| body)*(?: field| property| parameter| key| argument)?"
/* The keys under which an error names its field. */
#define HPT_WORDS_ERROR_PLACE "loc path field param name"

/* The members of an error that say what is wrong, where, and what would do; and the rest. */
#define HPT_WORDS_ERROR_TEXT                                                                     \
    "message msg detail details title error reason description defaultmessage errordescription " \
    "hint"
#define HPT_WORDS_ERROR_WHERE                                                                      \
    HPT_WORDS_ERROR_PLACE " pointer property propertyname propertypath instancepath datapath key " \
                          "parameter attribute target missingproperty fieldname"
#define HPT_ERROR_OFFER_PATTERN \
    "^(allowed|permitted|valid|accepted|expected|supported|enum|choices|options|pattern)"
#define HPT_WORDS_ERROR_CONTEXT "ctx params info source meta context"
#define HPT_WORDS_ERROR_ECHO                                                                   \
    "input rejectedvalue value attemptedvalue timestamp trace traceid requestid instance url " \
    "link stack status statuscode objectname type code codes arguments exception doc docsurl " \
    "documentationurl path name"
#define HPT_DANGLING_PATTERN                                                                     \
    "(not|n't|must) exist|not (be )?found|no such|invalid pk|foreign.?key|non-?existent|cannot " \
    "find|could ?n.t find|no \\w+ (with|matches|found)|unknown|invalid hyperlink"
#define HPT_UNWANTED_PATTERN \
    HPT_DISOWNS_PATTERN      \
    "|read.?only|immutable|(cannot|may not|must not) be (set|changed|given|updated)"
#define HPT_MISMATCH_PATTERN "match(es)?\\b|same|equal|differ|confirm"
#define HPT_UPPER_BOUND_PATTERN "less|most|maximum|exceed|<|(not|no) (be )?(greater|more)"
/* What comes before a list of the values that are allowed, and before a regular expression. */
#define HPT_BEFORE_CHOICES_PATTERN                                                               \
    "(one of( the following)?( \\w+(?=:))?|allowed|valid|accepted|expected|supported|permitted|" \
    "possible|available|choices|options|enum|either|(must|should) be( in)?|in the list|"         \
    "choose from|use)"
#define HPT_BEFORE_PATTERN_PATTERN "match(es|ing)?|pattern|regexp?|regular expression"
/* Nouns whose instances are people, whom a write that names them may reach. */
#define HPT_WORDS_PERSON "user member person account customer employee contact owner author people"

/* Credentials, and ids in curl lines. */

/* The name, in snake case, of what is always a secret; and of what is one only if it is long. */
#define HPT_SECRET_NAME_PATTERN                                                                  \
    "(pass_?(word|phrase|code)(_hash|_digest)?|passwd|secret|credential|authorization|"          \
    "(api|access|private|secret|signing|master)_?key(_base)?|(api|access|refresh|auth|bearer)_?" \
    "token|"                                                                                     \
    "(^|_)(jwt|pwd|pw|otp|bearer|(recovery|backup)_code))s?$"
#define HPT_MAYBE_SECRET_NAME_PATTERN "(key|token|cookie|session_?id)s?$"
/* Inside an object with such a name: the secret itself, and what only describes it. */
#define HPT_WORDS_SECRET_ITSELF "value data text plain plaintext raw hash current previous new old"
#define HPT_DESCRIBING_NAME_PATTERN \
    "(^|_)(u?u?id|name|type|kind|url|href|description|at|date|time|created|updated|expires)$"
/* What stands where a secret would, and is none. */
#define HPT_NO_SECRET_PATTERN "^(true|false|null|none|undefined|string|[*]+|\\[\\w+\\])$"
/* What a refusal says about such a field. */
#define HPT_COMPLAINT_PATTERN                                                                   \
    "(^|[ _.])(must|should|is|are|not|cannot|can't|too|required|invalid|missing|expired|wrong|" \
    "incorrect|blank|empty|expected)($|[ _.])"
/* These say how to talk, and hiding their values would garble every message that holds "json". */
#define HPT_PUBLIC_HEADER_PATTERN "^(accept.*|content-type|user-agent)$"
/* The fields of a login that say who asks for what, and are no secret. */
#define HPT_WORDS_LOGIN_PUBLIC                                                                    \
    "user username userid name login email identity identifier account clientid granttype scope " \
    "audience resource tenant"
/* How the address of a login page ends. */
#define HPT_LOGIN_PAGE_PATTERN "(^|/)((sign|log)[_-]?(in|on)|sso|authorize)(\\.\\w+|/)?$"
/* HTTP schemes in which each request is signed, or answers a challenge. */
#define HPT_WORDS_SIGNING_SCHEME                                                               \
    "digest negotiate ntlm hoba mutual oauth dpop gnap hawk signature concealed privatetoken " \
    "vapid "                                                                                   \
    "scramsha1 scramsha256 aws4hmacsha256"
#define HPT_ID_NAME_PATTERN "^(id|uid|uuid|key|number|slug|name)$|(_u?id|Id|Uid|ID)$"
/* A field whose values the settings' `states` respell. */
#define HPT_STATE_NAME_PATTERN "status|state"

/* Browser captures. */

/* Segments of a path: before an API's first nouns; where an id could stand; plurals with no ids. */
#define HPT_WORDS_API_ROOT "api apis rest json ajax public internal"
#define HPT_WORDS_BESIDE_IDS                                                                      \
    "me self mine my current default all new create add edit update delete remove search query "  \
    "find filter list lookup count stats statistics summary batch bulk import export upload "     \
    "download latest recent popular validate check preview autocomplete suggest schema settings " \
    "config status health login logout reorder order sync"
#define HPT_WORDS_NO_COLLECTION                                                              \
    "settings preferences options details analytics stats statistics metrics insights news " \
    "utils tools apis"
#define HPT_STATIC_FOLDER_PATTERN "/(static|assets|_next|_nuxt|locales?|i18n)/"
/* A collection whose ids give access to something. */
#define HPT_CAPABILITY_PATTERN "token|session|key|invit|secret|reset|verif|confirm|share|magic"
#define HPT_SESSION_PATH_PATTERN "/(auth|authenticate|sessions?|tokens?)/?$"
/* In snake case, more names of secrets: a capture has them in every direction. */
#define HPT_CREDENTIAL_NAME_PATTERN                                                          \
    "(^|_)(auth|csrf|xsrf|session|sessionid|sid|sig|signature|pass|pin|cvv|cvc|assertion)$|" \
    "token$|session_id$|code_verifier"
#define HPT_FORGERY_TOKEN_PATTERN "csrf|xsrf|(authenticity|verification)_?token"
#define HPT_CACHE_BUSTER_PATTERN "^(_|_t|_ts|cb|nocache|cachebust(er)?)$"
/* How the name ends of a field that takes a few words, and of one that others refer to it by. */
#define HPT_WORDS_CHOICE                                                                        \
    "status state type kind role priority severity visibility level mode format currency unit " \
    "op permission"
#define HPT_WORDS_ACCOUNT_NAME "login username handle slug"

/* Comparing two deployments. */

/* Parts of a path's segment that make it a verb, and keys that only hold what a response is about.
 */
#define HPT_WORDS_VERB_IN_PATH \
    HPT_WORDS_ASKING " " HPT_WORDS_COPYING " batch bulk list filter find delete update create new"
#define HPT_WORDS_HOLDER                     \
    HPT_WORDS_ENVELOPE " " HPT_WORDS_WRAPPER \
                       " attribute record row content entry hit edge node source embedded"
/* The key of an object's own id, and that of any id. */
#define HPT_OWN_ID_KEY_PATTERN "^_?(id|uu?id|guid|pk|identifier)$"
#define HPT_ID_KEY_PATTERN \
    "(^|[_.-])(ids?|uu?ids?|guid|pk|identifier)$|(?-i)[a-z](Ids?|IDs?|Uu?id|UUID)$"
/* Beside a list's items: what says where its pages end, how long they are, and what holds those. */
#define HPT_WORDS_PAGING                                                               \
    HPT_WORDS_NEXT_PAGE                                                                \
    " " HPT_WORDS_CURSOR " " HPT_WORDS_HAS_MORE                                        \
    " more prev previous prevcursor previouscursor first last firstid lastpage pages " \
    "totalpages pagecount numpages startcursor from to link links self"
#define HPT_WORDS_PAGE_LENGTH "limit pagesize perpage maxresults pagelimit hitsperpage"
#define HPT_WORDS_PAGE_FACTS "meta metadata pagination paging page pageinfo data hits total"
/* Parts of the name of a count that is no sum over instances. */
#define HPT_WORDS_NO_PLAIN_COUNT "page pages distinct unique"
/* Parts of the name of a number that is a time. */
#define HPT_WORDS_TIME_IN_NAME HPT_ENDINGS_MOMENT " on ts exp iat epoch mtime ctime"
/* The key of what a service measures of itself: how long it took, or how often it was read. */
#define HPT_MEASURED_PATTERN                                                              \
    "^(took|elapsed|latency|uptime)|(processing|response|query|execution|request|search)" \
    "[_-]?(time|duration)|^(views|view_?count|visits|read_?count)$"
#define HPT_BEFORE_POSITION_PATTERN "(column|col|offset|position|pos|char|character|byte)[ :]$"
/* Response headers that clients act on; those that are lists of words; and those of one hop. */
#define HPT_TELLING_HEADER_PATTERN                                                             \
    "^(content-(type|location|disposition|language|range)|location|link|etag|last-modified|"   \
    "cache-control|allow|accept-patch|www-authenticate|preference-applied|deprecation|sunset|" \
    "access-control-.*|idempoten.*|(x-)?(total|pagination)(-.*)?)$"
#define HPT_WORD_LIST_HEADER_PATTERN "^(allow|cache-control|accept-patch|access-control-.*s)$"
#define HPT_PASSING_HEADER_PATTERN                                                           \
    "^(date|server|via|age|vary|connection|keep-alive|transfer-encoding|content-(length|"    \
    "encoding|type)|alt-svc|retry-after|server-timing|cf-.*|x-amz.*)$|rate-?limit|(request|" \
    "trace|correlation)-?id|^trace"

/* Values to generate. */

/* How a name ends, for each kind of plausible string. */
#define HPT_ENDINGS_EMAIL "email emailaddress mail recipient"
#define HPT_ENDINGS_IP "ip ipaddress ipaddr"
#define HPT_ENDINGS_URL \
    "url uri href link website homepage webhook endpoint callback origin addr proxy remoteaddress"
#define HPT_ENDINGS_HOST "host hostname domain fqdn server"
#define HPT_ENDINGS_ACCOUNT "accountid"
#define HPT_ENDINGS_CURSOR "cursor pagetoken nexttoken"
#define HPT_ENDINGS_PERSON "firstname lastname fullname givenname familyname author"
#define HPT_ENDINGS_SLUG "name username slug alias login handle"
#define HPT_ENDINGS_ID "id uid key sku identifier"
#define HPT_ENDINGS_TITLE "title label"
#define HPT_ENDINGS_QUERY "q query search keyword term prompt"
#define HPT_ENDINGS_PROSE "description body text content message comment note summary"
#define HPT_ENDINGS_MOMENT "at date time timestamp since until expires expiry deadline"
#define HPT_ENDINGS_PRICE "price amount cost"
#define HPT_ENDINGS_COLOUR "color colour"
#define HPT_ENDINGS_LANGUAGE "language lang locale"
#define HPT_ENDINGS_CURRENCY "currency"

/* Parameters that should have a maximum. */
#define HPT_WORDS_NEEDS_MAXIMUM "limit pagesize perpage hitsperpage maxresults maxitems pagelimit"

#endif
