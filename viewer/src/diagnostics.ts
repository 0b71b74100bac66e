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

/** A letter for its kind, and then its text as the command prints it. */
export function parseDiagnostic(text: string): Diagnostic {
  const [headline, ...excerpt] = text.slice(1).trimEnd().split('\n');
  const [, place = '', message] = /^(?:(.*?): )?(?:error|warning): (.*)$/.exec(headline) ?? ['', '', headline];
  return { error: text[0] === 'E', isAboutEdit: text[0] === 'H', place, message, excerpt: excerpt.join('\n') };
}
