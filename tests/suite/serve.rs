//! The server's guards and limits, from outside. The page itself is tested in tests/page.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{command, queens};

const PATIENCE: Duration = Duration::from_secs(600);

struct Server {
    child: Child,
    address: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(options: &str) -> Self {
        let line = format!("serve --quiet --port 0 --threads 1 {options}");
        let (mut child, mut url) = (command(&line).stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address =
            url.strip_prefix("http://").and_then(|rest| rest.strip_suffix("/\n")).unwrap().to_owned();
        Self { child, address }
    }

    /// HTTP/1.0, so that the answer is not chunked and ends with the connection.
    fn open(&self, target: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!("{target} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn send(&self, target: &str, headers: &str, body: &str) -> Reply {
        let mut text = String::new();
        self.open(target, headers, body).read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    fn host(&self) -> String {
        format!("Host: {}\r\n", self.address)
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &self.host(), "")
    }

    fn post(&self, route: &str, body: impl ToString) -> Reply {
        self.send(&format!("POST /api/{route}"), &self.host(), &body.to_string())
    }

    #[track_caller]
    fn awaits_jobs(&self, jobs: usize) {
        let started = Instant::now();
        while self.get("/api/settings").json()["jobs"] != jobs {
            assert!(started.elapsed() < PATIENCE, "the jobs never came to {jobs}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    /// The last line, which for a count is its result.
    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(self.body.lines().last().unwrap()).unwrap()
    }

    #[track_caller]
    fn refuses(&self, status: u16, cause: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        let answer: Value = serde_json::from_str(&self.body).unwrap();
        assert!(answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
}

fn classic(size: usize) -> Value {
    json!({ "size": size, "rule": "classic" })
}

#[test]
fn it_listens_on_loopback_and_every_answer_has_the_policy() {
    let server = Server::start("");
    assert!(server.address.starts_with("127.0.0.1:"));
    let foreign = server.send("GET /", "Host: elsewhere.invalid\r\n", "");
    for reply in [server.get("/"), server.get("/main.js"), server.get("/nothing"), foreign] {
        assert!(reply.head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
        assert!(reply.head.contains("nosniff") && !reply.head.contains("unsafe"), "{}", reply.head);
    }
    server.get("/../Cargo.toml").refuses(404, "nothing");
    server.get("/api/count").refuses(405, "method");
}

#[test]
fn only_its_own_host_is_served() {
    let server = Server::start("");
    for host in ["localhost", "LOCALHOST:9000", "127.0.0.1:1"] {
        assert_eq!(server.send("GET /", &format!("Host: {host}\r\n"), "").status, 200, "{host}");
    }
    let twice = "localhost\r\nHost: elsewhere.invalid";
    for host in
        ["elsewhere.invalid", "localhost.invalid", "127.0.0.1.invalid:80", "localhost:80@a", "", twice]
    {
        server.send("GET /", &format!("Host: {host}\r\n"), "").refuses(403, "Host");
    }
    server.send("GET /", "", "").refuses(403, "Host");
}

#[test]
fn only_its_own_origin_is_served() {
    let server = Server::start("");
    let from = |origin: &str| {
        let headers = format!("{}Origin: {origin}\r\n", server.host());
        server.send("POST /api/verdict", &headers, &json!({ "board": classic(4) }).to_string())
    };
    assert_eq!(from(&format!("http://{}", server.address)).json()["verdict"], "several");
    for origin in
        ["http://elsewhere.invalid", "null", "http://127.0.0.1:1", &format!("https://{}", server.address)]
    {
        from(origin).refuses(403, "Origin");
    }
}

#[test]
fn a_request_has_at_most_4_mib() {
    let (server, request) = (Server::start(""), json!({ "board": classic(4) }).to_string());
    let padded = |length: usize| request.clone() + &" ".repeat(length - request.len());
    assert_eq!(server.post("verdict", padded(4 << 20)).status, 200);
    for route in ["verdict", "read"] {
        server.post(route, padded((4 << 20) + 1)).refuses(413, "4 MiB");
    }
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let server = Server::start("");
    server.post("solve", "{").refuses(400, "does not read");
    let faults = [
        ("size", json!(33), "from 1 to 32"),
        ("size", json!(u64::MAX), "from 1 to 32"),
        ("size", json!(-1), "does not read"),
        ("rule", json!("rooks"), "the rules are"),
        ("given", json!([0]), "1 to 16, not 0"),
        ("given", json!([1, 2]), "share a row"),
        ("blocked", json!([17]), "1 to 16, not 17"),
        ("regions", json!([1, 2]), "16 numbers"),
        ("regions", vec![5; 16].into(), "from 0 to 4"),
        ("regions", vec![0; 16].into(), "no region yet"),
        ("regions", vec![1; 16].into(), "needs 4 regions"),
        ("title", "x".repeat(1001).into(), "1000 bytes"),
        ("stars", json!(2), "stars are for the linkedin rule"),
        ("queens", json!([1]), "unknown field"),
    ];
    for (key, value, cause) in faults {
        let mut board = classic(4);
        board[key] = value;
        for route in ["verdict", "solve", "count", "trace", "levels", "grade", "hint", "repair"] {
            server.post(route, json!({ "board": board })).refuses(400, cause);
        }
    }
    server.post("attacks", json!({ "board": classic(4), "cell": 17 })).refuses(400, "not 17");
    server.post("trace", json!({ "board": classic(4), "order": "up" })).refuses(400, "the orders are");
    server.post("save", json!({ "board": classic(4), "format": "gif" })).refuses(400, "the formats are");
    server.post("save", json!({ "board": classic(4), "format": "cnf", "part": 1 })).refuses(400, "no part 1");
    server.post("hint", json!({ "board": classic(4), "crosses": [17] })).refuses(400, "not 17");
    server.post("repair", json!({ "board": classic(4) })).refuses(400, "no regions");
    server.post("generate", json!({ "size": 3, "seed": 1 })).refuses(400, "from 4 to 32");
    server.post("read?rule=rooks", "8").refuses(400, "the rules are");
}

#[test]
fn a_job_out_of_time_never_passes_for_a_finished_one() {
    let server = Server::start("--max-time 50ms");
    for seconds in [0.06, 0.0, -1.0, 1e300] {
        server.post("count", json!({ "board": classic(8), "seconds": seconds })).refuses(400, "at most 0.05");
    }
    for per_cell in [false, true] {
        let result = server.post("count", json!({ "board": classic(24), "per_cell": per_cell })).json();
        assert!(result["complete"] == false && result["at_least"].is_string(), "{result}");
        assert!(result["count"].is_null() && result["per_cell"].is_null(), "{result}");
    }
    let far = json!({ "board": classic(24), "skip": u32::MAX });
    assert_eq!(server.post("solve", &far).json()["outcome"], "stopped");
    server.post("trace", &far).refuses(503, "time ran out");
    assert_eq!(
        server.post("levels", json!({ "board": classic(24) })).json()["levels"][23]["complete"],
        false
    );
}

#[test]
fn a_count_keeps_to_the_memory_cap() {
    let kings = json!({ "board": { "size": 20, "rule": "kings" } });
    let result = Server::start("--max-memory 1KiB").post("count", kings).json();
    assert!(result["error"].as_str().unwrap().contains("of memory"), "{result}");
}

#[test]
fn a_job_holds_its_place_until_its_client_goes_away() {
    let server = Server::start("--max-jobs 1");
    let (endless, quick) = (json!({ "board": classic(24), "seconds": 3600 }), json!({ "board": classic(4) }));
    for route in ["count", "levels"] {
        let client = server.open(&format!("POST /api/{route}"), &server.host(), &endless.to_string());
        server.awaits_jobs(1);
        server.post("solve", &quick).refuses(429, "the limit is 1");
        assert_eq!(server.post("board", &quick).json()["piece"], "queen");
        drop(client);
        server.awaits_jobs(0);
        assert_eq!(server.post("count", &quick).json()["count"], "2");
    }
}

#[test]
fn a_port_in_use_and_bad_limits_are_refused() {
    let server = Server::start("");
    let (_, port) = server.address.split_once(':').unwrap();
    queens(&format!("serve --port {port}")).refuses(5, "cannot listen");
    queens("serve --max-jobs 0").refuses(2, "--max-jobs");
    queens("serve --max-time 0s").refuses(2, "above 0");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_server_and_its_jobs() {
    let mut server = Server::start("");
    let endless = json!({ "board": classic(24), "seconds": 3600 });
    let _client = server.open("POST /api/count", &server.host(), &endless.to_string());
    server.awaits_jobs(1);
    let kill = format!("kill -TERM {}", server.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(server.child.wait().unwrap().code(), Some(128 + 15));
}

#[test]
fn a_level_is_paged_in_the_sequence_of_its_first_boards() {
    let server = Server::start("");
    let page = |skip: u64| {
        let asked = json!({ "board": classic(8), "level": 7, "skip": skip, "seconds": 3600 });
        server.post("level", asked).json()["boards"].as_array().unwrap().clone()
    };
    let levels = server.post("levels", json!({ "board": classic(8), "seconds": 3600 })).json();
    assert_eq!(levels["levels"][7]["boards"], json!(page(0)));
    let all = [page(0), page(48)].concat();
    assert_eq!(all.iter().map(Value::to_string).collect::<BTreeSet<_>>().len(), 92);
    assert_eq!(page(45), all[45..]);
    assert!(page(92).is_empty() && page(u64::MAX).is_empty());
    assert_eq!(server.post("level", json!({ "board": classic(8), "level": 8 })).json()["boards"], json!([]));
}

#[test]
fn a_rule_is_forced_or_only_preferred() {
    let server = Server::start("");
    let rule = |route, file| server.post(route, file).json()["boards"][0]["board"]["rule"].clone();
    let (silent, stating) = ("AABB\nAABB\nCCDD\nCCDD\n", "rule: super\nsize: 4\n");
    assert_eq!(rule("read?rule=classic", stating), "classic");
    assert_eq!(rule("read?prefer=classic", stating), "super");
    assert_eq!(rule("read?prefer=classic", silent), "classic");
    assert_eq!(rule("read?prefer=kings", silent), "linkedin");
}
