// Errors and warnings, as the server sends them.

export interface Diagnostic {
  error: boolean;
  /** Whether it is a warning at an entry of the edit file. */
  isAboutEdit: boolean;
  place: string;
  message: string;
  /** Any source line and caret. */
  excerpt: string;
}

/** The page shows what this sends a user of the command to. */
const ADVICE = /; to see [^;]*, run strew view, .*$/;

/** A letter for its kind, and then its text as the command prints it. */
export function parseDiagnostic(text: string): Diagnostic {
  const [headline, ...excerpt] = text.slice(1).trimEnd().split('\n');
  const [, place = '', message] = /^(?:(.*?): )?(?:error|warning): (.*)$/.exec(headline) ?? ['', '', headline];
  return {
    error: text[0] === 'E',
    isAboutEdit: text[0] === 'H',
    place,
    message: message.replace(ADVICE, ''),
    excerpt: excerpt.join('\n'),
  };
}
