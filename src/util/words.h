/*
 * Every list of English words that suggests what a name or a message means. A list is either words
 * with spaces between them, for names.h, or a regular expression, which ends in _PATTERN.
 */
#ifndef HPT_UTIL_WORDS_H
#define HPT_UTIL_WORDS_H

/* Resources and their operations. */

/* Fields of a resource. */

/* What a refusal says. */

/* Credentials, and ids in curl lines. */

/* Values to generate. */

#endif
