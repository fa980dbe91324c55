//! The words and headers with which C is mended.

use crate::languages::c_family::mending::{Headers, LEXICON, propose, stage_of};
use crate::languages::mending::Mending;
use crate::languages::mending::names::Dictionary;

pub static MENDING: Mending = Mending {
    lexicon: &LEXICON,
    attempts: 24,
    stage_of,
    propose: |slip| propose(slip, &DICTIONARY, HEADERS),
    set_aside: None,
};

static DICTIONARY: Dictionary = Dictionary {
    keywords: "break case char const continue default do double else enum float for if int long \
        return short sizeof static struct switch typedef unsigned void while",
    library: "EOF FILE NULL abs atoi calloc exit fabs fclose fgets fopen fprintf free fscanf getchar \
        isalpha isdigit malloc pow printf putchar puts rand realloc scanf sprintf sqrt stderr stdin \
        stdout strcat strcmp strcpy strlen tolower toupper true false",
    borrowed: &[
        ("and", "&&"),
        ("or", "||"),
        ("not", "!"),
        ("elif", "else if"),
        ("elseif", "else if"),
    ],
};

const HEADERS: Headers = &[
    ("assert.h", "assert"),
    (
        "ctype.h",
        "isalpha isdigit islower isspace isupper tolower toupper",
    ),
    ("float.h", "DBL_MAX DBL_MIN FLT_MAX FLT_MIN"),
    ("limits.h", "INT_MAX INT_MIN LONG_MAX LONG_MIN UINT_MAX"),
    ("math.h", "INFINITY M_PI ceil fabs floor pow round sqrt"),
    ("stdbool.h", "bool false true"),
    (
        "stdint.h",
        "int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
    ),
    (
        "stdio.h",
        "EOF FILE NULL getchar printf putchar scanf size_t stderr stdin stdout",
    ),
    (
        "stdlib.h",
        "EXIT_FAILURE EXIT_SUCCESS NULL RAND_MAX abs atoi exit free malloc rand",
    ),
    ("string.h", "memcpy memset strcat strcmp strcpy strlen"),
    ("time.h", "clock_t time time_t"),
];
