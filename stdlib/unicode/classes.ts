// The invisible code points, as the insides of regular-expression classes.

export const tag = "\\u{E0000}-\\u{E007F}";
export const bidi = "\\u202A-\\u202E\\u2066-\\u2069";
export const selector = "\\uFE00-\\uFE0F\\u{E0100}-\\u{E01EF}";
export const annotation = "\\uFFF9-\\uFFFB";
export const format = "\\u00AD\\u034F\\u180E\\u200B\\u2028\\u2029\\u2060-\\u2064\\uFEFF";
export const blank =
  "\\u061C\\u115F\\u1160\\u17B4\\u17B5\\u180B-\\u180D\\u180F\\u200C-\\u200F\\u2065\\u206A-\\u206F\\u2800\\u3164" +
  "\\uFFA0\\uFFF0-\\uFFF8\\u{110BD}\\u{110CD}\\u{13430}-\\u{1343F}\\u{1BCA0}-\\u{1BCA3}\\u{1D173}-\\u{1D17A}" +
  "\\u{E0080}-\\u{E00FF}\\u{E01F0}-\\u{E0FFF}";
