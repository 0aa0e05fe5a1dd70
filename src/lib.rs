mod parse; mod targets; mod text; mod discover; mod skill; mod policy; mod rules;
