// The syntax of formulas, described in docs/formulas.md. What a name means is decided in registry/formulas/.
const LEVEL = { choice: 1, or: 2, and: 3, not: 4, comparison: 5, sum: 6, product: 7, sign: 8 };

module.exports = grammar({
  name: "strew_formula",

  extras: () => [/[ \t\r\n]/],
  word: ($) => $.name,

  rules: {
    formula: ($) => seq("=", $._value),
    _value: ($) => choice($.number, $.text, $.param, $.name, $.call, $.brackets, $.prefix, $.infix, $.choice),

    call: ($) => seq($.name, "(", optional(seq($._value, repeat(seq(",", $._value)))), ")"),
    brackets: ($) => seq("(", $._value, ")"),
    prefix: ($) =>
      choice(
        prec(LEVEL.sign, seq(choice("-", "+"), $._value)),
        prec(LEVEL.not, seq(alias(/[nN][oO][tT]/, "not"), $._value)),
      ),
    infix: ($) =>
      choice(
        ...[
          [LEVEL.or, alias(/[oO][rR]/, "or")],
          [LEVEL.and, alias(/[aA][nN][dD]/, "and")],
          [LEVEL.comparison, choice("<", "<=", ">", ">=", "==", "!=")],
          [LEVEL.sum, choice("+", "-")],
          [LEVEL.product, choice("*", "/", "%")],
        ].map(([level, sign]) => prec.left(level, seq($._value, sign, $._value))),
      ),
    choice: ($) => prec.right(LEVEL.choice, seq($._value, "?", $._value, ":", $._value)),

    number: () => /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/,
    text: () => /'[^']*'|"[^"]*"/,
    param: () => /\$[\p{L}\p{M}\p{Nd}_]+/,
    name: () => /[\p{L}_][\p{L}\p{M}\p{Nd}_.]*/,
  },
});
