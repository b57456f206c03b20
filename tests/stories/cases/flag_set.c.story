$ branches --format json -- -O2 --target=x86_64-linux-gnu
{"schema":1,"files":[
{"path":"flag_set.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"flag_set.c:8:13","path":"flag_set.c","line":8,"column":13,"function":"pick","added":false,"source":"if (level > 9) { note(level); is_high = 1; }","copies":[{"symbol":"pick","form":"branch","instruction":"jl .LBB0_2","jumps":[{"at":5,"instruction":"jl .LBB0_2","address":null}],"inlined_at":[],"note":"It shares its jump with flag_set.c:9:10"}]},
{"id":"flag_set.c:9:10","path":"flag_set.c","line":9,"column":10,"function":"pick","added":false,"source":"return is_high ? one * other : other;","copies":[{"symbol":"pick","form":"branch","instruction":"jl .LBB0_2","jumps":[{"at":5,"instruction":"jl .LBB0_2","address":null}],"inlined_at":[],"note":"The jump at flag_set.c:8:13 settles its test, and goes straight to the right arm"}]}]}]}

