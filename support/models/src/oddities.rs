//! The words in which vendors and gateways say the same few things. When a server surprises you,
//! the fix is most often one more word here. All of them are in lower case.

/// Why a model stopped writing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Finished,
    /// Finished, and says that it made calls.
    Called,
    OutOfTokens,
    OutOfContext,
    Refused,
    Broken,
}

/// One list for all formats, because a gateway often passes on the word of the vendor behind it.
/// A word that is not here counts as `Broken`: a reply is used only if it is known to be whole.
const ENDINGS: &[(Ending, &[&str])] = &[
    (Ending::Finished, &["stop", "end_turn", "stop_sequence", "completed"]),
    (Ending::Finished, &["eos", "eos_token", "end", "endoftext", "stop_word", "stopped", "normal"]),
    (Ending::Finished, &["complete", "done", "finish", "finished", "success"]),
    (Ending::Called, &["tool_calls", "tool_call", "tool_use", "function_call", "function_calls"]),
    (Ending::OutOfTokens, &["length", "max_tokens", "max_output_tokens", "continuation"]),
    (Ending::OutOfContext, &["model_length", "model_context_window_exceeded"]),
    (Ending::Refused, &["refusal", "content_filter", "content_filtered", "guardrail_intervened"]),
    (Ending::Refused, &["sensitive", "safety", "recitation", "blocklist", "prohibited_content"]),
    (Ending::Refused, &["spii", "image_safety", "image_prohibited_content", "image_recitation"]),
    (Ending::Broken, &["error", "network_error", "abort", "timeout", "malformed_function_call"]),
];

/// What some servers put in each event before the last, in place of no reason at all.
pub(crate) const NO_ENDING_YET: &[&str] = &["", "null", "finish_reason_unspecified"];

pub(crate) fn ending(word: &str) -> Option<Ending> {
    let word = word.trim().to_lowercase();
    ENDINGS.iter().find(|(_, words)| words.contains(&word.as_str())).map(|(ending, _)| *ending)
}

/// What an error is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    Key,
    Credit,
    SpendingLimit,
    RateLimit,
    TooLong,
    Refused,
    NeedsResponses,
    NoTools,
    Forbidden,
    NotFound,
    Server,
    Other,
}

/// An error is about the first row that has its status, or a phrase in its message or its codes.
/// The order matters: no credit comes as a 429, and a rate limit may speak of too many tokens.
pub(crate) const TROUBLES: &[(Trouble, &[u16], &[&str])] = &[
    (Trouble::Key, &[401], &["api key not valid", "api key expired", "authentication_error"]),
    // Qwen gives its limit per minute the code that OpenAI gives to no credit.
    (Trouble::Credit, &[], &["free allocated quota"]),
    (Trouble::RateLimit, &[], &["allocated quota exceeded", "error-code#token-limit"]),
    (Trouble::Credit, &[402], &["insufficient_quota", "credit balance", "insufficient balance"]),
    (Trouble::Credit, &[], &["exceeded_current_quota", "balance is insufficient", "arrearage"]),
    (Trouble::Credit, &[], &["余额不足", "欠费"]),
    (Trouble::SpendingLimit, &[], &["spend_limit", "api usage limits", "billing_hard_limit"]),
    (Trouble::RateLimit, &[429], &[]),
    (Trouble::TooLong, &[413], &["prompt is too long", "prompt too long", "input is too long"]),
    (Trouble::TooLong, &[], &["context length", "context_length", "context size", "context_size"]),
    (Trouble::TooLong, &[], &["context window", "context_window", "context limit"]),
    (Trouble::TooLong, &[], &["input token count", "prompt token count", "model token limit"]),
    (Trouble::TooLong, &[], &["maximum prompt length", "length of the messages", "input length"]),
    (Trouble::TooLong, &[], &["exceeds max length", "max_prompt_tokens", "max_seq_len"]),
    (Trouble::TooLong, &[], &["prompt 超长", "prompt超长"]),
    (Trouble::Refused, &[], &["content_filter", "content_policy", "was flagged"]),
    (Trouble::Refused, &[], &["data_inspection_failed", "content exists risk"]),
    (Trouble::NeedsResponses, &[], &["use /v1/responses", "in v1/responses"]),
    (Trouble::NoTools, &[], &["does not support tools", "--jinja"]),
    (Trouble::Forbidden, &[403], &[]),
    (Trouble::NotFound, &[404, 405], &[]),
    (Trouble::Server, &[408, 409], &[]),
];

/// Codes that say more than any words, which change with the reader's language. These are GLM's.
pub(crate) const CODED_TROUBLES: &[(&str, Trouble)] =
    &[("1113", Trouble::Credit), ("1261", Trouble::TooLong)];

/// The status that an error would have had, if it had not come inside a reply or another error.
pub(crate) const IMPLIED_STATUSES: &[(u16, &[&str])] = &[
    (429, &["rate_limit", "rate limit", "rate-limit", "too many requests", "resource_exhausted"]),
    (500, &["overloaded", "server_error", "api_error", "unavailable"]),
    (400, &["invalid_request", "invalid_argument"]),
];

/// Where a gateway puts the error that it got from the vendor: OpenRouter, then Azure.
pub(crate) const CAUSES: &[&str] = &["/metadata/raw", "/innererror"];

/// Where an error keeps its codes.
pub(crate) const CODES: &[&str] = &["/type", "/code", "/status", "/param", "/details/error_code"];

/// What comes just before the size of the context, in an error that says it was passed.
pub(crate) const BEFORE_CONTEXT_SIZE: &[&str] = &[
    " >",
    "context length is only",
    "context length is",
    "context length of",
    "context length",
    "context size",
    "prompt length is",
    "tokens allowed",
    "token limit",
    "limit of",
    "for model with",
    "max_prompt_tokens",
    "max_seq_len",
];

/// What an error says when it objects to thinking that was sent back.
pub(crate) const ABOUT_THINKING: &[&str] =
    &["thinking", "signature", "encrypted", "reasoning_content", "'reasoning'", "'rs_"];

/// An error with a phrase from each list objects to a reply that came back without its thinking.
pub(crate) const DEMANDS_THINKING: [&[&str]; 2] =
    [&["reasoning_content", "content[].thinking"], &["missing", "passed back", "require"]];

/// Where a turn keeps thinking that only its vendor can read, or a short form of it.
pub(crate) const THINKING_KEYS: &[&str] =
    &["signature", "data", "encrypted_content", "thoughtSignature", "reasoning_content"];

/// How a call begins in a model's own markup. A token follows `<` and a bar, as in `<｜DSML｜`.
pub(crate) const CALL_TOKENS: &[&str] = &["dsml", "tool▁call", "tool_call", "python_tag"];
pub(crate) const CALL_TAGS: &[&str] = &[
    "<tool_call>",
    "<tool_calls>",
    "<function_calls>",
    "<function=",
    "<invoke name=",
    "<minimax:tool_call>",
    "<seed:tool_call>",
    "[tool_calls]",
];

/// In Chat Completions, a model with this in its name reads a call's tool from its id, which must
/// be `functions.NAME:NUMBER`. Given other ids, it copies them, and its calls are lost.
pub(crate) const NAMES_IN_IDS: &str = "kimi-k2";

/// How open models mark their thinking, when the server does not take it out of the answer.
pub(crate) const THINKING_TAGS: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
];

/// In Chat Completions, these models take tools only with their reasoning switched off. The rest
/// of the `gpt-6` family cannot switch it off, and need Responses.
pub(crate) const TOOLS_WITHOUT_REASONING: &[&str] = &["gpt-5.6", "gpt-6-sol", "gpt-6-luna"];
