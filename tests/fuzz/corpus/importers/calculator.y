%{ const char *s = "%}"; /* %} */ %}
%code { struct s { char c; }; }
%union { int i; }
%left "+" '-'
%token <i> NUM 300 _("number") PLUS "+"
%token a IF ELSE
%right '^'
%nonassoc '<'
%precedence NEG
%start all.of-it
%%
e: e "+" e | e '-' e | e '^' e | e '<' e { if ('}') { puts("\"}"); } }
 | '-' e[operand] %prec NEG | NUM
 | e '*' e %prec a
s: IF e {} <i>{ /* } */ } s | IF e {} {} ';' ;
 | 'a' | a | '\'' '\\' '\r' '\x41' | error '\n' | "s" | IF s | IF s ELSE s
%token LATE;
all.of-it: %empty | all.of-it s LATE
%%
{ ' "
