// The syntax of patterns, described in docs/patterns.md. What no grammar says well (that a pattern has a fill, that
// two fills never touch, the range of a count) is checked in pattern.c.
module.exports = grammar({
  name: "strew_pattern",

  extras: () => [/[ \t\r\n]/],

  rules: {
    pattern: ($) => repeat1(choice($.rigid, $.fill)),
    rigid: ($) => seq("[", $._items, "]", optional($.count)),
    fill: ($) => seq("<", $._items, ">"),
    _items: ($) => seq($.item, repeat(seq("-", $.item))),
    item: ($) => seq($.name, optional("*")),

    // Marks are the accents and vowel signs that many scripts write their letters with.
    name: () => /[\p{L}\p{M}\p{Nd}_.]+/,
    count: () => /[0-9]+/,
  },
});
