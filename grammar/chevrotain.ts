// Chevrotain's entry point loads some 600 modules, which takes longer than compiling a policy. So the build
// replaces this module with one file that holds just what it exports.
export { createToken, EmbeddedActionsParser, EOF, isRecognitionException, Lexer } from "chevrotain";
