/* Which class each version of transformers gives a folder, from its name or its model type. */
#include "base/json.h"
#include "load/classes.h"

/* Any class that wptok does not reproduce. */
#define FOREIGN "BertJapanese"

/* Version 5 takes the generic class for one that it has dropped.  Version 4 fails on a new one. */
#define ONLY_IN_4 "Bloom MT5 Realm RetriBert"
#define ONLY_IN_5 "Ernie Qwen3_5 TokenizersBackend"

/* From TOKENIZER_MAPPING_NAMES in 4.57 and 5.27.  `make conformance` tries each type of both. */
static const struct model_type {
	const char *v4, *v5; /* NULL if that version has no class for it */
	bool overrules_name; /* in version 5 */
	const char *types;
} model_types[] = {
    /* clang-format off */
	{"Albert", "Albert", false, "albert yoso"},
	{"Albert", "PreTrained", true, "nystromformer"},
	{"Bert", NULL, false, "nezha qdqbert realm retribert"},
	{"Bert", "Bert", false,
	    "align bark bert blip bros chinese_clip distilbert electra ernie git "
	    "grounding-dino layoutlm lxmert megatron-bert mm-grounding-dino mobilebert "
	    "squeezebert tvp vilt visual_bert"},
	{NULL, "Bert", false, "flava nomic_bert"},
	{"DPRQuestionEncoder", "DPRQuestionEncoder", false, "dpr"},
	{"BigBird", "BigBird", false, "big_bird"},
	{"Bloom", NULL, false, "bloom"},
	{"CLIP", "CLIP", false,
	    "aimv2 clip clipseg groupvit omdet-turbo oneformer owlv2 owlvit xclip"},
	{NULL, "CLIP", false, "sam3 sam3_video"},
	{"Camembert", "Camembert", false, "camembert"},
	{"CodeLlama", NULL, false, "code_llama"},
	{"Cohere", "Cohere", false, "aya_vision cohere cohere2"},
	{"ConvBert", "Bert", false, "convbert"},
	{"Deberta", "Deberta", false, "deberta"},
	{"DebertaV2", "DebertaV2", false, "deberta-v2"},
	{"FNet", "FNet", false, "fnet"},
	{"Funnel", "Funnel", false, "funnel"},
	{"GPT2", NULL, false, "exaone4 minimax"},
	{"GPT2", "GPT2", false,
	    "blip-2 codegen dbrx emu3 gpt2 gpt_neo gptj instructblip instructblipvideo opt phi "
	    "starcoder2"},
	{NULL, "GPT2", true, "hyperclovax_vision_v2"},
	{NULL, "GPT2", false, "jais2"},
	{"GPT2", "PreTrained", true, "flex_olmo gpt_bigcode olmo3"},
	{"GPTNeoX", "GPTNeoX", false,
	    "falcon_mamba gpt_neox mamba mamba2 mpt olmo olmoe rwkv xlstm"},
	{"GPTNeoX", "PreTrained", true, "olmo2 stablelm"},
	{NULL, "Gemma", false, "diffusion_gemma zaya"},
	{"Gemma", "Gemma", false,
	    "gemma gemma2 gemma3 gemma3_text gemma3n gemma3n_text recurrent_gemma shieldgemma2 "
	    "t5gemma"},
	{"Llama", NULL, false,
	    "arcee chameleon colpali deepseek_v2 deepseek_v3 deepseek_vl deepseek_vl_hybrid "
	    "diffllama idefics3 janus jetmoe llama llama4 llama4_text llava_next_video "
	    "llava_onevision mllama paligemma video_llava zamba zamba2"},
	{"Llama", "Llama", false, "idefics idefics2"},
	{"Llama", "PreTrained", true,
	    "aria ernie4_5 ernie4_5_moe jamba llava llava_next ministral mistral mistral3 mixtral "
	    "persimmon phi3 phimoe vipllava"},
	{"MPNet", "MPNet", false, "mpnet"},
	{"OpenAIGPT", "OpenAIGPT", false, "openai-gpt"},
	{"PreTrained", NULL, false,
	    "bitnet blt csm falcon gpt_oss helium kosmos-2.5 moonshine moshi smollm3"},
	{NULL, "PreTrained", true,
	    "EvollaModel arctic beam canary chatlm cohere_asr fuyu glm4_moe_lite glm_image glmasr "
	    "got_ocr2 gradium_phonon_tts h2ovl_chat hyperclovax hyperclovax_vlm internlm2 "
	    "internlm3 iquestcoder kimi_k25 kimi_linear mimo_v2_flash minicpm3 minicpm_ocr "
	    "minicpmv minicpmv4_6 minicpmv4_7 minimax_m2 ministral3 mistral_large4 "
	    "modernbert-decoder molmo molmo2 nemo_speechlm nvfp4 olmo_hybrid omniasr opencua "
	    "openvla paddleocr_vl phi3_v pocket_tts smolvlm step3_vl voxtral_realtime"},
	{"PreTrained", "PreTrained", true,
	    "glm glm4 glm4_moe glm4v glm4v_moe modernbert nemotron pixtral voxtral"},
	{NULL, "Qwen2", false,
	    "audioflamingo3 cosmos3_omni dots3_note fun_asr_nano hunyuan_vl lighton_ocr "
	    "llava_onevision1_5 moss_transcribe_diarize ovis2 qianfan_ocr qwen3_asr vibevoice"},
	{"Qwen2", "Qwen2", false,
	    "colqwen2 internvl qwen2_5_omni qwen2_5_vl qwen2_audio qwen2_moe qwen2_vl qwen3 "
	    "qwen3_moe qwen3_next qwen3_omni_moe qwen3_vl qwen3_vl_moe"},
	{"Qwen2", "Qwen2", true, "qwen2"},
	{NULL, "Qwen3_5", true, "qwen3_5 qwen3_5_moe qwen3_5_moe_text qwen4_exp"},
	{NULL, "Qwen3_5", false, "qwen3_5_text qwen4 qwen4_moe qwen4_moe_text qwen4_text"},
	{"Reformer", "Reformer", false, "reformer"},
	{"RemBert", "RemBert", false, "rembert"},
	{"Roberta", NULL, false, "mega"},
	{"Roberta", "Roberta", false,
	    "bart bridgetower clap data2vec-text ibert led longformer mra mvp roberta "
	    "roberta-prelayernorm"},
	{NULL, "Roberta", false, "florence2"},
	{"T5", NULL, false, "longt5"},
	{"T5", "PreTrained", true, "pix2struct umt5"},
	{"T5", "T5", false, "mt5 musicgen musicgen_melody switch_transformers t5"},
	{"XLMRoberta", "PreTrained", true, "kosmos-2 xlm-roberta-xl"},
	{NULL, "XLMRoberta", false, "gte jina_embeddings_v3 trocr"},
	{"XLMRoberta", "XLMRoberta", false, "metaclip_2 xlm-roberta xmod"},
	{FOREIGN, FOREIGN, false,
	    "bartpho bert-generation bert-japanese bertweet biogpt blenderbot blenderbot-small "
	    "byt5 canine clvp cpm cpmant ctrl data2vec-audio dia ergo ernie_m esm esmc esmfold2 "
	    "fastspeech2_conformer flaubert fsmt gpt-sw3 gpt_neox_japanese gptsan-japanese "
	    "granite_speech5_ctc hubert jukebox lasr_ctc lasr_encoder layoutlmv2 layoutlmv3 "
	    "layoutxlm lilt luke m2m_100 marian markuplm mbart mbart50 mgp-str mluke myt5 "
	    "nemotron3_5_asr nemotron_asr_streaming nllb nllb-moe nougat omniasr_ctc parakeet "
	    "parakeet_ctc parakeet_rnnt parakeet_tdt pegasus perceiver phobert plbart "
	    "pp_formulanet prophetnet rag roc_bert roformer seamless_m4t seamless_m4t_v2 siglip "
	    "speech_to_text speech_to_text_2 speecht5 splinter tapas tapex tipsv2 transfo-xl udop "
	    "unispeech unispeech-sat videoprism vits wav2vec2 wav2vec2-bert wav2vec2-conformer "
	    "wav2vec2_phoneme whisper xglm xlm xlm-prophetnet xlnet"},
	{FOREIGN, "PreTrained", true, 
	    "bigbird_pegasus granite granitemoe granitemoehybrid granitemoeshared pegasus_x"},
	{"Gemma", FOREIGN, true, "siglip2"},
    /* clang-format on */
};

static struct span
less(struct span name, const char *ending)
{
	return span_ends(name, ending) ? span_slice(name, 0, name.len - strlen(ending)) : name;
}

static const struct tokenizer_class *
class_or_none(const char *name)
{
	return name != NULL ? class_named(span_of(name)) : NULL;
}

static const struct model_type *
find_type(struct span type)
{
	for (size_t i = 0; i < COUNT_OF(model_types); i++)
		if (span_is_listed(type, model_types[i].types))
			return &model_types[i];
	return NULL;
}

struct classes
classes_of(struct span name, struct span type)
{
	static const struct model_type unknown;
	const struct model_type *row = find_type(json_unquoted(type));
	const struct tokenizer_class *generic = class_or_none("PreTrained");
	bool is_named = !json_is_none(name);

	row = row != NULL ? row : &unknown;
	if (!is_named)
		return (struct classes){
		    class_or_none(row->v4), row->v5 != NULL ? class_or_none(row->v5) : generic};

	bool is_fast = span_ends(json_unquoted(name), "Fast");

	name = less(less(json_unquoted(name), "Fast"), "Tokenizer");

	const struct tokenizer_class *named = class_named(name);
	struct classes c = {span_is_listed(name, ONLY_IN_5) ? NULL : named,
	    span_is_listed(name, ONLY_IN_4) ? generic : named};

	/*
	 * Version 5 ignores "Fast" unless the model type names another class.  Only DPR still has
	 * Fast classes, and they work as ConvBERT's class does.
	 */
	if (is_fast && named != NULL && named->drops_case_key_v5 && row->v5 != NULL &&
	    !span_is(name, row->v5))
		c.v5 = class_or_none("ConvBert");
	if (named != NULL && row->overrules_name)
		c.v5 = class_or_none(row->v5);
	return c;
}
