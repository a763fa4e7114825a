// The API's signals and the testbench, for a top that declares W and SW and adds a core with (.*).
logic clk, rst, pdi_valid, pdi_ready, sdi_valid, sdi_ready, do_last, do_valid, do_ready;
logic [W-1:0] pdi_data, do_data;
logic [SW-1:0] sdi_data;

lwc_testbench #(.W(W), .SW(SW)) u_testbench (.*);
