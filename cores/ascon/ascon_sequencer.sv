// Runs Ascon-AEAD128 as phases that push four words each into the stager. Most phases leave a job,
// which waits for the permutation and, if it has output, for room. The next phase waits for it.
//
// The state can only be added to, so decryption visits it twice for a block. The first job adds
// the ciphertext, shows the plaintext and wipes the rate, and the second adds the ciphertext again.
// A final block must keep the rest of the rate, so its plaintext is echoed back from the output.
module ascon_sequencer #(
    parameter bit BACK_TO_BACK = 1'b0  // push in the cycle in which a job leaves: a longer path
) (
    input logic clk_i,
    input logic rst_i,

    input  logic key_valid_i,
    output logic key_ready_o,

    input  logic [3:0] keep_i,
    input  logic       is_ad_i,
    input  logic       is_message_i,
    input  logic       last_i,
    input  logic       decrypt_i,
    input  logic       valid_i,
    output logic       ready_o,

    output ascon_pkg::push_t push_o,

    output ascon_pkg::job_t job_o,
    output logic            twelve_o,
    input  logic            free_i,

    output logic       reserve_o,
    output logic       is_tag_o,
    output logic [3:0] words_o,
    input  logic       reserved_i,
    input  logic       output_advances_i
);
  // A waiting job is known by the phase that follows it, as noted here.
  typedef struct packed {
    logic start_key;  // K for S1, S2. The job gives the tag
    logic nonce;
    logic first_key;  // K for S3, S4, and its first half for S2. The job initialises
    logic text;       // AD or message. The job takes in a block
    logic final_key;  // K's second half for S3
    logic echo;       // the job shows the final plaintext
    logic tag_key;    // K for S3, S4. The job takes in the final block and finalises
  } phase_t;

  phase_t phase_q;
  logic [3:0] slot_q;  // one-hot, from bit 3 down
  logic [3:0][3:0] keeps_q;  // the used bytes of the last four words of text
  logic waiting_q, shows_q;  // there is a job, and it has output
  logic ended_q;  // the item's last word has been taken, and its padding is not complete
  logic message_q, decrypt_q, echoed_q, restarts_q;
  logic owes_key_q, owes_domain_q;  // the additions that follow initialisation and the AD

  logic issues, only_shows, job_stays;

  assign issues = waiting_q && free_i && !(shows_q && reserved_i);
  assign only_shows = shows_q && (decrypt_q || phase_q.start_key);
  assign job_stays = shows_q && decrypt_q && phase_q.text;

  assign job_o.adds = {5{issues}} & {
    phase_q.first_key || owes_key_q || phase_q.start_key,
    owes_key_q || !phase_q.text,
    phase_q.first_key || phase_q.tag_key,
    1'b1,
    !phase_q.first_key
  };
  assign job_o.adds_iv = issues && phase_q.first_key;
  assign job_o.flips_domain = issues && owes_domain_q && message_q;
  assign job_o.permutes = issues && !only_shows;
  assign job_o.wipes_rate = issues && only_shows && !phase_q.echo;
  assign job_o.wipes_capacity = issues && phase_q.start_key;
  assign twelve_o = !phase_q.text;

  assign reserve_o = issues && shows_q;
  assign is_tag_o = phase_q.start_key;
  for (genvar i = 0; i < 4; i++) begin : gen_word
    assign words_o[i] = keeps_q[i][3] || is_tag_o;
  end

  logic may_push, listens, pushes, is_text, first_half, phase_ends, is_final;
  logic [3:0] keep;

  assign may_push = !waiting_q || (BACK_TO_BACK && issues && !job_stays);
  assign listens = phase_q.nonce || (phase_q.text && !ended_q);
  assign ready_o = may_push && listens;
  // Empty AD is taken, but not pushed.
  assign pushes = may_push &&
      (listens ? valid_i && (keep_i[3] || !is_ad_i) : echoed_q || !phase_q.echo);
  assign is_text = phase_q.text || phase_q.echo;
  assign first_half = slot_q[3] || slot_q[2];
  assign phase_ends = pushes && slot_q[0];
  assign keep = phase_q.echo ? keeps_q[3] : ended_q ? '0 : keep_i;
  assign is_final = message_q && (ended_q || !keep_i[0]);

  // If the first job is also the final one, S3 gets both halves of the key at once.
  assign push_o.key_words = {
    slot_q[3:2] & {2{owes_key_q || !phase_q.final_key}},
    slot_q[1:0] | slot_q[3:2] & {2{phase_q.final_key}}
  };
  assign push_o.from_key = !(is_text || phase_q.nonce);
  assign push_o.from_input = !(phase_q.echo || ended_q);
  assign push_o.from_echo = keeps_q[3] & {4{phase_q.echo}};
  assign push_o.pad = {slot_q[3] || keeps_q[0][0], keep[3:1]} & ~keep;
  assign push_o.to_rate = pushes && (is_text || (phase_q.start_key && first_half));
  assign push_o.to_middle = may_push && (phase_q.start_key || (phase_q.first_key && first_half));
  assign push_o.to_end = pushes && !is_text;

  // The key is staged ahead of the nonce, so a new key starts that over.
  assign key_ready_o = phase_q.start_key || phase_q.nonce;

  always_ff @(posedge clk_i) begin
    restarts_q <= rst_i || (key_valid_i && key_ready_o);
    echoed_q <= phase_q.echo && !waiting_q && !reserved_i && output_advances_i;
    owes_key_q <= phase_q.first_key || (owes_key_q && !job_o.permutes);
    owes_domain_q <= phase_q.first_key || (owes_domain_q && !(job_o.permutes && message_q));

    if (valid_i && ready_o) {message_q, decrypt_q} <= {is_message_i, decrypt_i};

    if (pushes) begin
      slot_q  <= {slot_q[0], slot_q[3:1]};
      ended_q <= phase_q.text && (ended_q || last_i) && !(slot_q[0] && !keep[0]);
      if (is_text) keeps_q <= {keeps_q[2:0], keep};
    end

    if (issues) {waiting_q, shows_q} <= {job_stays, 1'b0};

    if (phase_ends) begin
      phase_q <= '{
          start_key: phase_q.tag_key,
          nonce: phase_q.start_key,
          first_key: phase_q.nonce,
          text: phase_q.first_key || (phase_q.text && !is_final),
          final_key: phase_q.text && is_final,
          echo: phase_q.final_key && decrypt_q,
          tag_key: phase_q.echo || (phase_q.final_key && !decrypt_q)
      };
      waiting_q <= !(phase_q.start_key || phase_q.first_key || (phase_q.text && is_final));
      shows_q <= message_q && !phase_q.echo;
    end

    if (restarts_q) begin
      phase_q <= '{start_key: 1'b1, default: 1'b0};
      slot_q  <= 4'b1000;
      ended_q <= 1'b0;
    end
    if (rst_i) waiting_q <= 1'b0;
  end
endmodule
